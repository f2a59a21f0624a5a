// The settings that switch parts of opcache's optimizer and JITs off.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "harness/model/configuration.h"

namespace offtrace::harness::php {

inline constexpr const char* kJit = "opcache.jit";
inline constexpr const char* kBuffer = "opcache.jit_buffer_size";
inline constexpr const char* kUsualBuffer = "64M";
inline constexpr const char* kLevel = "opcache.optimization_level";
inline constexpr const char* kRootTraces = "opcache.jit_max_root_traces";
inline constexpr const char* kRevalidation = "opcache.revalidate_freq";
inline constexpr const char* kRecordWarnings = "opcache.record_warnings";
inline constexpr unsigned long kDefaultLevel = 0x7FFEBFFF;

struct OptimizerPass {
  int bit;
  const char* name;
};

// Bits 14 and 16 are unsafe by design, and are never set.
inline constexpr std::array<OptimizerPass, 14> kOptimizerPasses = {{
    {0, "local optimizations"},
    {2, "jump optimization"},
    {3, "call optimization"},
    {4, "the block pass"},
    {5, "data-flow analysis"},
    {6, "the call graph"},
    {7, "constant propagation"},
    {8, "reuse of temporaries"},
    {9, "removal of NOPs"},
    {10, "merging of literals"},
    {11, "stack size adjustment"},
    {12, "removal of unused variables"},
    {13, "dead code elimination"},
    {15, "inlining"},
}};

// The digits of opcache.jit, in order.
enum Digit : std::uint8_t { kAvx, kRegisters, kTrigger, kOptimization };

struct DigitChange {
  Digit digit;
  char value;
  const char* meaning;
};

inline constexpr DigitChange kNoRegisters = {kRegisters, '0', "no register allocation"};
inline constexpr std::array<DigitChange, 6> kOtherDigits = {{
    {kRegisters, '1', "block-local register allocation"},
    {kAvx, '0', "no AVX"},
    {kOptimization, '1', "calls to the VM's handlers"},
    {kOptimization, '2', "inlined handlers"},
    {kOptimization, '3', "type inference"},
    {kOptimization, '5', "inference across functions"},
}};

// The value of opcache.jit for its four digits. "1" is not one of them: it means "on".
std::string jit_setting(const std::string& digits);

// The value of opcache.jit with the change, or nothing if the configuration has that already.
std::optional<std::string> jit_with(const Configuration& configuration, const DigitChange& change);

unsigned long optimizer_level(const Configuration& configuration);

}  // namespace offtrace::harness::php
