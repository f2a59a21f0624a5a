// The ways to run one program.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/names.h"

namespace offtrace::harness {

enum class Mode : std::uint8_t {
  Interpreter,  // the reference: no optimizer, no JIT
  Optimizer,    // optimized bytecode, no JIT
  Tracing,
  Function,  // real PHP only
};

inline constexpr std::array<std::string_view, 4> kModeNames = {"interpreter", "optimizer",
                                                               "tracing", "function"};

constexpr std::string_view name_of(Mode mode) {
  return kModeNames[static_cast<std::size_t>(mode)];
}

constexpr std::optional<Mode> find_mode(std::string_view name) {
  return support::find_named<Mode>(kModeNames, name);
}

// Settings as `-d` gives them: `opcache.*` on real PHP, jit/settings.h on the built-in engine.
using Ini = std::map<std::string, std::string>;

}  // namespace offtrace::harness
