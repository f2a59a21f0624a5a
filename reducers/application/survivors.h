// What a reduced program still has of the user's own.
#pragma once

#include <string>
#include <vector>

#include "harness/model/profile.h"
#include "reducers/reproducer.h"

namespace offtrace::reducers {

// As PHP strings: the settings that it needs but for those that switch a mode on, all else that
// it is given, and the absolute paths in its code. Sorted.
std::vector<std::string> given_literals(const harness::TargetProfile& profile,
                                        const Reproducer& reproducer);

// Those, and from its code: its strings, its numbers that are not small, and the names that it
// declares and that could not be shortened.
std::vector<std::string> surviving_literals(const harness::TargetProfile& profile,
                                            const Reproducer& reproducer);

}  // namespace offtrace::reducers
