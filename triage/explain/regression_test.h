// A reproducer as a test for php-src: it fails while the bug is there, and passes once it is fixed.
#pragma once

#include <string>

#include "harness/model/target.h"
#include "triage/explain/markdown.h"

namespace offtrace::triage {

// The text of repro.phpt.
std::string regression_test(const Bug& bug);

}  // namespace offtrace::triage
