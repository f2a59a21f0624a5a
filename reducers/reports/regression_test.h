// A reproducer as a test for php-src: it fails while the bug is there, and passes once it is fixed.
#pragma once

#include <string>

#include "engine/diff/target.h"
#include "reducers/reports/report.h"

namespace offtrace::reducers {

// The --INI-- section that makes php-src's runner run the program as `configuration` does.
diff::Ini settings_for_test(const diff::Configuration& configuration, const diff::Ini& common_ini,
                            const diff::TargetInfo& target);

// The text of repro.phpt.
std::string regression_test(const Bug& bug);

}  // namespace offtrace::reducers
