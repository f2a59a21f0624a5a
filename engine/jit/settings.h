// The JIT's thresholds and stress options.
//
// They come from `-d name=value` or from a comment on the program's first line, such as
// `<?php // offtrace: hot_loop=2 registers=4`.
#pragma once

#include <array>
#include <string_view>

namespace offtrace::jit {

// Name, default, least and greatest value, and description.
// clang-format off
#define OFFTRACE_SETTINGS(X)                                                                       \
  X(hot_loop, 61, 0, 65535, "Iterations before a loop is traced; 0 never traces loops")            \
  X(hot_func, 127, 0, 65535, "Calls before a function is traced; 0 never traces functions")        \
  X(hot_side_exit, 8, 0, 65535, "Times an exit is taken before it grows a side trace")             \
  X(hot_branch, 1000, 0, 65535, "Runs of a branch's side trace before the branch is reviewed")     \
  X(max_traces, 1024, 0, 65535, "Traces to compile in one run, side traces included")              \
  X(inline_depth, 6, 0, 32, "Calls that a trace may be inside of at once")                         \
  X(fold, 1, 0, 1, "Fold constants and identities, and fuse comparisons with branches")            \
  X(share, 1, 0, 1, "Share common subexpressions and repeated guards")                             \
  X(forward, 1, 0, 1, "Reuse what an earlier load or store had")                                   \
  X(dead_stores, 1, 0, 1, "Remove stores that are overwritten before anything can see them")       \
  X(ranges, 1, 0, 1, "Remove overflow and bounds checks that ranges rule out")                     \
  X(select, 1, 0, 1, "Compute both arms of a short branch, and select the results")                \
  X(peel, 1, 0, 1, "Peel the first iteration of a loop, which hoists what is invariant")           \
  X(lend, 1, 0, 1, "Call builtins with arguments that are neither counted nor checked again")      \
  X(returns, 1, 0, 1, "Return from a callback to its builtin without the interpreter")             \
  X(fuel, -1, -1, 1000000000, "Rewrites that the passes above may make in all; -1 is no limit")    \
  X(registers, 32, 3, 32, "The most registers of each class that the allocator may hand out")      \
  X(shuffle_registers, 0, 0, 65535, "If not 0, seeds a random choice among the free registers")    \
  X(lockstep, 0, 0, 1, "Look for the first wrong exit even if the checkers are off")               \
  X(force_exit, 0, 0, 65535, "If not 0, every Nth guard that runs takes its exit regardless")
// clang-format on

struct Settings {
#define ROW(name, initial, ...) int name = initial;
  OFFTRACE_SETTINGS(ROW)
#undef ROW

  // Throws std::invalid_argument, naming the cause, for an unknown name or a bad value.
  void set(std::string_view name, std::string_view value);
};

struct SettingInfo {
  std::string_view name;
  int Settings::*member;
  int initial;
  int least;
  int greatest;
  std::string_view description;

  constexpr bool is_pass() const { return least == 0 && greatest == 1 && initial == 1; }
};

#define ROW(name, ...) SettingInfo{#name, &Settings::name, __VA_ARGS__},
inline constexpr std::array kSettings = {OFFTRACE_SETTINGS(ROW)};
#undef ROW

}  // namespace offtrace::jit
