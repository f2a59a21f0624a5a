// The oracle's vocabulary. The names are those of the JSON output.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace offtrace::harness {

enum class Verdict : std::uint8_t { Agree, Diverge, Inconclusive };

// How a run differs from the reference, gravest first.
enum class Kind : std::uint8_t {
  Crash,
  Check,       // one of the built-in engine's checkers fired
  Output,      // or standard error, a written file or the exit status
  Hang,        // far past the reference in time, steps, memory or output
  Diagnostic,  // only warnings differ
};

enum class Reason : std::uint8_t {
  SyntaxError,
  Unsupported,
  Contained,
  Nondeterministic,
  InspectsEngine,
  LimitExceeded,
  JitUnavailable,
  ReferenceCrashed,
  NotRepeated,
  Skipped,  // by a test's own conditions
  FailsAnyway,
};

inline constexpr std::array<std::string_view, 3> kVerdictNames = {"agree", "diverge",
                                                                  "inconclusive"};
inline constexpr std::array<std::string_view, 5> kKindNames = {"crash", "check", "output", "hang",
                                                               "diagnostic"};
inline constexpr std::array<std::string_view, 11> kReasonNames = {
    "syntax error",
    "unsupported construct",
    "stopped by containment",
    "nondeterministic program",
    "program inspects the engine",
    "limit exceeded",
    "JIT unavailable",
    "reference crashed",
    "difference did not repeat",
    "skipped",
    "fails with the JIT off too",
};

constexpr std::string_view name_of(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}
constexpr std::string_view name_of(Kind kind) {
  return kKindNames[static_cast<std::size_t>(kind)];
}
constexpr std::string_view name_of(Reason reason) {
  return kReasonNames[static_cast<std::size_t>(reason)];
}

constexpr std::optional<Kind> find_kind(std::string_view name) {
  for (std::size_t index = 0; index < kKindNames.size(); ++index) {
    if (kKindNames[index] == name) return static_cast<Kind>(index);
  }
  return std::nullopt;
}

}  // namespace offtrace::harness
