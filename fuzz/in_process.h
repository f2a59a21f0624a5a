// The logic of the libFuzzer targets, which run the built-in engine in their own process.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/diff/mode.h"
#include "engine/runtime/fault_set.h"

namespace offtrace::fuzz {

// The faults in a list such as "stale-flags,early-last-use". Throws support::Error.
runtime::FaultSet parse_faults(std::string_view names);

// Runs any bytes in the interpreter and in `mode`. If they differ, returns a report whose first
// line is one that ClusterFuzz buckets by. What the JIT did is marked in `counters`.
std::optional<std::string> find_mismatch(std::string_view source, diff::Mode mode,
                                         runtime::FaultSet faults,
                                         std::span<std::uint8_t> counters = {});

// A mutant of `source`, perhaps with code from `donor`, or else a fresh program. Empty if nothing
// fits in `most_bytes`. The same arguments give the same result.
std::string next_input(std::string_view source, std::string_view donor, std::uint64_t seed,
                       std::size_t most_bytes);

}  // namespace offtrace::fuzz
