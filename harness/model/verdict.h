// The oracle's vocabulary. The names are those of the JSON output.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/names.h"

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

// What `agree` needs evidence of. An inconclusive verdict names the first row that lacks it.
enum class Row : std::uint8_t { WorkDone, ReferencePlain, ModeOn, EndedByItself, AllCompared };

// Enumerator, name, and the row that it leaves without evidence.
#define OFFTRACE_REASONS(X)                                     \
  X(SyntaxError, "syntax error", WorkDone)                      \
  X(Unsupported, "unsupported construct", WorkDone)             \
  X(Contained, "stopped by containment", WorkDone)              \
  X(Skipped, "skipped", WorkDone) /* by a test's conditions */  \
  X(NoWork, "did no work", WorkDone)                            \
  X(FailsAnyway, "fails with the JIT off too", WorkDone)        \
  X(FailsOnlyHere, "runs otherwise under offtrace", WorkDone)   \
  X(MissesExpectation, "misses its expectation", WorkDone)      \
  X(ReferenceCrashed, "reference crashed", WorkDone)            \
  X(ReferenceNotPlain, "reference not plain", ReferencePlain)   \
  X(JitUnavailable, "JIT unavailable", ModeOn)                  \
  X(SettingsRefused, "settings refused", ModeOn)                \
  X(LimitExceeded, "limit exceeded", EndedByItself)             \
  X(Nondeterministic, "nondeterministic program", AllCompared)  \
  X(InspectsEngine, "program inspects the engine", AllCompared) \
  X(NotRepeated, "difference did not repeat", AllCompared)      \
  X(OutOfSight, "effects out of sight", AllCompared)

#define ROW(enumerator, name, row) enumerator,
enum class Reason : std::uint8_t { OFFTRACE_REASONS(ROW) };
#undef ROW

// Why a program's behaviour says nothing about the JIT.
struct Doubt {
  Reason reason;
  std::string detail;
  std::uint32_t line = 0;
};

// Something that a verdict does not cover.
struct Omission {
  std::string where;
  std::string why;
  std::size_t line = 0;  // in `where`, or 0

  friend bool operator==(const Omission&, const Omission&) = default;
};

inline constexpr std::array<std::string_view, 3> kVerdictNames = {"agree", "diverge",
                                                                  "inconclusive"};
inline constexpr std::array<std::string_view, 5> kKindNames = {"crash", "check", "output", "hang",
                                                               "diagnostic"};
inline constexpr std::array<std::string_view, 5> kRowNames = {
    "the work was done", "the reference is plain", "the mode was on", "the run ended by itself",
    "all was compared"};

constexpr std::string_view name_of(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}
constexpr std::string_view name_of(Kind kind) {
  return kKindNames[static_cast<std::size_t>(kind)];
}
constexpr std::string_view name_of(Row row) {
  return kRowNames[static_cast<std::size_t>(row)];
}
constexpr std::string_view name_of(Reason reason) {
#define ROW(enumerator, name, row) name,
  return std::array{OFFTRACE_REASONS(ROW)}[static_cast<std::size_t>(reason)];
#undef ROW
}
constexpr Row row_of(Reason reason) {
#define ROW(enumerator, name, row) Row::row,
  return std::array{OFFTRACE_REASONS(ROW)}[static_cast<std::size_t>(reason)];
#undef ROW
}

constexpr std::optional<Kind> find_kind(std::string_view name) {
  return support::find_named<Kind>(kKindNames, name);
}

}  // namespace offtrace::harness
