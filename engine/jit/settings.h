// The JIT's thresholds and stress options.
//
// They come from `-d name=value` or from a comment on the program's first line, such as
// `<?php // offtrace: hot_loop=2 registers=4`.
#pragma once

#include <array>
#include <string_view>

namespace offtrace::jit {

// Name, default, least and greatest value, and description.
#define OFFTRACE_SETTINGS(X)                                                                \
  X(hot_loop, 61, 0, 65535, "Iterations before a loop is traced; 0 never traces loops")     \
  X(hot_func, 127, 0, 65535, "Calls before a function is traced; 0 never traces functions") \
  X(hot_side_exit, 8, 0, 65535, "Times an exit is taken before it grows a side trace")      \
  X(max_traces, 1024, 0, 65535, "Traces to compile in one run, side traces included")       \
  X(registers, 16, 3, 16, "The most registers of each class that the allocator may hand out")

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
};

#define ROW(name, ...) SettingInfo{#name, &Settings::name, __VA_ARGS__},
inline constexpr std::array kSettings = {OFFTRACE_SETTINGS(ROW)};
#undef ROW

}  // namespace offtrace::jit
