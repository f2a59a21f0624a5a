// One way to run a program, and the bounds on a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/mode.h"
#include "support/clock.h"

namespace offtrace::harness {

// The default is the reference.
struct Configuration {
  Mode mode = Mode::Interpreter;
  // All that sets this run apart from the reference, the user's own settings included. On real
  // PHP, `php -n` with these repeats the run. A target adds nothing that changes behaviour, so a
  // reducer can drop or change any of them.
  Ini ini;

  friend bool operator==(const Configuration&, const Configuration&) = default;
};

// A later value replaces an earlier one, except that those of `extension` add up, with commas.
void add_setting(Ini& ini, std::string_view name, std::string_view value);
std::vector<std::string> extensions_in(const Ini& ini);
void remove_extension(Ini& ini, std::string_view name);
// The arguments that give php these settings: "-d", "name=value", and so on.
std::vector<std::string> php_arguments(const Ini& ini);

// The user's settings can make two rows of a matrix the same.
void add_once(std::vector<Configuration>& matrix, Configuration configuration);

std::optional<Configuration> first_in_mode(const std::vector<Configuration>& matrix, Mode mode);

// Whether a short program may fill the JIT's buffer for code.
bool has_small_buffer(const Configuration& configuration);

// The mode and the settings that tell it from its neighbours: "tracing (hot_loop=1 registers=4)".
std::string describe(const Configuration& configuration);

// The defaults are for generated programs and a reducer's candidates.
struct Limits {
  support::Seconds timeout{2};
  std::uint64_t max_steps = 1'000'000;  // built-in engine only
  std::uint64_t max_memory = 128U << 20;
  std::uint64_t max_output = 1U << 20;
  std::uint32_t max_depth = 10'000;  // built-in engine only
};

// For a user's own file: seconds of work.
inline constexpr Limits kGenerousLimits = {.timeout = support::Seconds(10),
                                           .max_steps = 1'000'000'000,
                                           .max_output = 64U << 20,
                                           .max_depth = 1'000'000};

// For a command, which may be a whole test suite.
inline constexpr Limits kCommandLimits = {.timeout = support::Seconds(3600),
                                          .max_output = 256U << 20};

}  // namespace offtrace::harness
