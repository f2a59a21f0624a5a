// What a reduced program still has of the user's own.
#pragma once

#include <string>
#include <vector>

#include "harness/subject.h"

namespace offtrace::reducers {

// As PHP source: its strings, its numbers that are not small, the names that it declares and that
// could not be shortened, and what it is given. Sorted.
std::vector<std::string> surviving_literals(const harness::Subject& subject);

}  // namespace offtrace::reducers
