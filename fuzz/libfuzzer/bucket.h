// The line by which ClusterFuzz tells one bug from another.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/libfuzzer/comparison.h"

namespace offtrace::fuzz {

std::string bucket_line(std::string_view kind, std::string_view cause);

// Whether a checker other than the lockstep one has named the mistake.
bool is_named_by_checker(const harness::Outcome& result);

// What stays the same across the programs that one bug gets wrong. `wrong` is what `request` gave.
std::string cause_of(const harness::builtin::EngineRequest& request, const harness::Outcome& wrong);

}  // namespace offtrace::fuzz
