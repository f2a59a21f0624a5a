// What one run of a program did, on either target.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/pattern.h"
#include "harness/model/verdict.h"
#include "support/clock.h"

namespace offtrace::harness {

// Enumerator, and name in JSON.
#define OFFTRACE_ENDS(X)                                                                \
  X(Finished, "finished")        /* also by exit(), a fatal error or an exception */    \
  X(SyntaxError, "syntax error") /* nothing ran */                                      \
  X(Unsupported, "unsupported")  /* the target lacks something that the program uses */ \
  X(Contained, "contained")      /* it needs something that containment takes away */   \
  X(Unavailable, "unavailable")  /* the target lacks this mode, or it did not start */  \
  X(NotStarted, "not started")   /* php ended before it came to the program */          \
  X(TimeLimit, "time limit")                                                            \
  X(StepLimit, "step limit")                                                            \
  X(MemoryLimit, "memory limit")                                                        \
  X(OutputLimit, "output limit")                                                        \
  X(DepthLimit, "depth limit")                                                          \
  X(CheckFailed, "check failed") /* one of the built-in engine's checkers fired */      \
  X(Crashed, "crashed")          /* a signal, or a sanitizer's or valgrind's report */

#define ROW(enumerator, name) enumerator,
enum class End : std::uint8_t { OFFTRACE_ENDS(ROW) };
#undef ROW

std::string_view name_of(End end);
constexpr bool is_limit(End end) {
  return end >= End::TimeLimit && end <= End::DepthLimit;
}

// Real PHP tells only `ran` and the counts of compiled traces.
struct JitActivity {
  bool ran = false;
  std::uint64_t root_traces = 0;
  std::uint64_t side_traces = 0;
  std::uint64_t functions = 0;  // in which root traces start, on real PHP
  std::uint64_t files = 0;
  std::uint64_t aborted_traces = 0;
  std::uint64_t trace_entries = 0;
  std::uint64_t exits = 0;
};

// A basic block of the target's own compiler, by its number in Instrumentation::pieces().
using Block = std::uint32_t;
using Blocks = std::vector<Block>;

// What a run left at a path.
struct WrittenFile {
  std::string state;  // "removed", or its type and mode
  std::string contents;
  // Without containment: the run read what an earlier one had left there.
  bool builds_on_earlier = false;

  friend bool operator==(const WrittenFile& left, const WrittenFile& right) {
    return left.state == right.state && left.contents == right.contents;
  }
};
using WrittenFiles = std::map<std::string, WrittenFile>;

// What a web server answered. The text is a part of the output.
struct Reply {
  std::string request;  // "GET /cart?id=3"
  int status = 0;       // 0 unless the reply came whole
  bool had_fatal_error = false;

  bool is_error() const { return status == 0 || status >= 400 || had_fatal_error; }
  std::string description() const;  // "404", for example
  // The line that precedes its text, if there are several.
  std::string heading() const { return "\n=== " + request + "\n"; }

  friend bool operator==(const Reply&, const Reply&) = default;
};

// What each php of a run said of itself, when it was asked: see RunOptions::audits.
struct Audit {
  std::vector<Doubt> gaps;
  std::vector<Omission> left_out;
  std::size_t requests = 0;  // in all processes
  std::size_t loaded_files = 0;
  std::uint64_t code_bytes = 0;  // in the fullest buffer of a JIT
};

struct Outcome {
  End end = End::Finished;
  int exit_code = 0;
  int signal = 0;
  std::string output;  // standard output, warnings included, with no temporary path in it
  std::string errors;  // standard error, with any sanitizer's report
  WrittenFiles files;
  std::map<std::string, std::string> sent;  // to each address
  std::vector<Reply> replies;
  // Real PHP: a line for each, in any process, and whether or not it was shown.
  std::string fatal_errors;
  std::string message;        // one line that says why, unless the run finished
  std::uint32_t line = 0;     // where, or 0
  bool has_told_why = false;  // the output says what `message` does
  // Of a crash or a failed check: what stays the same while the program shrinks.
  std::string signature;
  std::vector<std::string> backtrace;  // of a crash of real PHP, innermost first
  // Built-in engine, with checkers or `lockstep=1`: "trace 1, exit 8, line 9: $x is 0, the
  // interpreter has 1", and what stays of that while the program shrinks.
  std::string first_wrong_exit;
  std::string wrong_exit_shape;
  // Built-in engine: the `fuel` that the JIT burnt, and on what last, such as "fold And (nested)".
  std::uint64_t rewrites = 0;
  std::string last_rewrite;

  support::Seconds elapsed{};
  support::Seconds processor_time{};  // of all its processes, unless it was forked from a server
  std::uint64_t steps = 0;            // built-in engine only
  JitActivity jit;

  // Real PHP: what can set two runs apart, although neither is wrong.
  std::uint64_t clock_readings = 0;
  std::int64_t clock_moved = 0;        // in nanoseconds
  std::vector<std::string> rewritten;  // files that had two contents in the course of the run

  // What this run leaves without evidence, and what it did that is not compared.
  std::vector<Doubt> gaps;
  std::vector<Omission> left_out;
  std::optional<Audit> audit;
  bool has_children = false;
  bool has_only_failing_phps = false;  // among those children
  bool has_read_input = false;

  std::string notes;  // see Subject::prelude

  // Feedback for a campaign, filled only on request.
  // Built-in engine: hashes of what the JIT did, such as folds, exits and spills, sorted.
  std::vector<std::uint32_t> features;
  std::string trace_log;  // real PHP: what opcache.jit_debug wrote
  Blocks blocks;          // those of RunOptions::blocks that it reached

  // A long log cannot be told from what the program wrote, and a crash's report is not its own.
  bool has_own_errors() const { return end == End::Finished && trace_log.empty(); }
  // Whether php itself stopped the program at a limit, with a fatal error.
  bool is_at_own_limit() const {
    return is_limit(end) && exit_code == 255 && !fatal_errors.empty();
  }
};

bool same_behaviour(const Outcome& left, const Outcome& right);

// Takes the lines that match out of all its texts.
void leave_out(std::span<const Pattern> patterns, Outcome& outcome);

// A checker's message without its slots, lines and values, which change as a program shrinks.
std::string signature_of_check(std::string_view message);

// A warning, notice or deprecation, as PHP prints it among the output.
struct Diagnostic {
  std::string text;  // "Warning: Undefined variable $x"
  std::uint32_t line = 0;
};

// Reads a line of the form "<text> in <file> on line <number>".
std::optional<Diagnostic> parse_diagnostic(std::string_view line);
std::vector<Diagnostic> diagnostics_in(std::string_view output);
std::string without_diagnostics(std::string_view output);
// The first line of the fatal error that ended a run, or nothing.
std::string_view fatal_error_of(const Outcome& outcome);

}  // namespace offtrace::harness
