// A reproducer as a test for php-src: it fails while the bug is there, and passes once it is fixed.
#pragma once

#include <string>

#include "harness/target.h"
#include "triage/reports/markdown.h"

namespace offtrace::triage {

// The text of repro.phpt.
std::string regression_test(const Bug& bug);

}  // namespace offtrace::triage
