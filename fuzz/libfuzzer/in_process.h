// The logic of the libFuzzer targets, which run the built-in engine in their own process.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/runtime/fault_set.h"
#include "fuzz/generator/profile.h"
#include "harness/model/mode.h"

namespace offtrace::fuzz {

// The faults in a list such as "stale-flags,early-last-use". Throws support::Error.
runtime::FaultSet parse_faults(std::string_view names);
// Those that OFFTRACE_FAULT names. An unknown one ends the process with status 2.
runtime::FaultSet faults_from_environment();

// The programs that suit the target for `mode`.
Profile profile_for(harness::Mode mode);

// Runs any bytes in the interpreter and in `mode`. If they differ, returns a report whose first
// line is one that ClusterFuzz buckets by. What the JIT did is marked in `counters`.
std::optional<std::string> find_mismatch(std::string_view source, harness::Mode mode,
                                         runtime::FaultSet faults,
                                         std::span<std::uint8_t> counters = {});

}  // namespace offtrace::fuzz
