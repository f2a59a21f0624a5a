// The catalogue of deliberate mistakes that the engine can be told to make.
//
// Each fault is one branch, at the place in the compiler where the mistake would be made. Nothing
// above the engine may ask which faults are on: they are the ground truth it is measured against.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/runtime/fault_set.h"

namespace offtrace::runtime {

// Enumerator, name, whether only a checker can see it, and description.
#define OFFTRACE_FAULTS(X)                                                                      \
  X(EarlyLastUse, "early-last-use", false,                                                      \
    "Liveness looks only at a variable's next use. If that use overwrites it, the value is "    \
    "dropped from later snapshots, although another path still reads it (php-src GH-22115).")   \
  X(StaleFlags, "stale-flags", false,                                                           \
    "A test of `x op y` against 0 branches on the CPU flags that the operation left, although " \
    "the operation was shared or hoisted and other code has run since (php-src GH-24482).")     \
  X(DroppedFinallyTemp, "dropped-finally-temp", true,                                           \
    "The bytecode optimizer removes the definition of a pending return value, which unwinding " \
    "out of `finally` still reads (php-src PR 23508).")

#define ROW(enumerator, ...) enumerator,
enum class Fault : std::uint8_t { OFFTRACE_FAULTS(ROW) };
#undef ROW

struct FaultInfo {
  Fault fault;
  std::string_view name;
  bool needs_checker;
  std::string_view description;
};

#define ROW(enumerator, ...) FaultInfo{Fault::enumerator, __VA_ARGS__},
inline constexpr std::array kFaults = {OFFTRACE_FAULTS(ROW)};
#undef ROW

constexpr std::optional<Fault> find_fault(std::string_view name) {
  for (const FaultInfo& info : kFaults) {
    if (info.name == name) return info.fault;
  }
  return std::nullopt;
}

}  // namespace offtrace::runtime
