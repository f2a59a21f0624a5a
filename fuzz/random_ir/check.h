// The logic of the libFuzzer target for the allocator and the back end.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/runtime/fault_set.h"

namespace offtrace::fuzz {

// Makes a trace and some side traces from any bytes, and runs them as machine code and in the IR
// evaluator. If those differ or a checker fires, gives one line that says how, and then the IR.
std::optional<std::string> check_random_ir(std::span<const std::uint8_t> bytes,
                                           runtime::FaultSet faults, bool checkers = true);

// Enough bytes for that, as a seed.
std::vector<std::uint8_t> random_choices(std::uint64_t seed);

}  // namespace offtrace::fuzz
