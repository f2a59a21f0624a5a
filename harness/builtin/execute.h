// Runs one program on the built-in engine, in the calling process.
//
// Bad generated code can take the process down. Everything but the libFuzzer targets and the
// engine's own tests therefore calls this from a worker process.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/runtime/fault_set.h"
#include "engine/syntax/parser.h"
#include "harness/mode.h"

namespace offtrace::harness::builtin {

struct EngineRequest {
  std::string_view source;
  std::string path = "program.php";  // as warnings and __FILE__ show it
  Mode mode = Mode::Tracing;
  Ini settings;  // these win over the program's first-line comment
  runtime::FaultSet faults;
  bool checkers = false;
  bool fatal_backtraces = true;  // as PHP's fatal_error_backtraces

  // A step is a loop iteration, a call, or a builtin's work on a few dozen bytes or elements.
  std::uint64_t max_steps = 1'000'000;
  std::uint64_t max_memory = 128U << 20;
  std::uint64_t max_output = 1U << 20;
  std::uint32_t max_depth = 10'000;

  std::vector<std::string> dumps;  // of bytecode, ir, intervals, asm, exits
  std::function<void(std::string_view)> on_dump;
  // When set, receives the output as it is made, and EngineResult::output stays empty.
  std::function<void(std::string_view)> on_output;
};

struct EngineResult {
  enum class End : std::uint8_t {
    Finished,     // also by exit(), a fatal error or an uncaught exception
    SyntaxError,  // nothing ran; exit_code is 255, as in PHP
    BadSetting,   // nothing ran: an unknown setting or dump, or a value out of range
    Unsupported,  // the program needs something that the engine lacks
    StepLimit,
    MemoryLimit,
    OutputLimit,
    DepthLimit,
    CheckFailed,  // a checker caught the engine in a mistake
  };

  End end = End::Finished;
  int exit_code = 0;
  std::string output;      // what `php -n` writes to stdout, warnings included
  std::string message;     // one line that says why, unless the run finished
  std::uint32_t line = 0;  // where, or 0
  std::uint64_t steps = 0;
  // From the lockstep checker. It fails the run only if the output does not show the mistake.
  std::string first_wrong_exit;
  std::string wrong_exit_shape;  // what stays the same while the program shrinks
  std::uint64_t rewrites = 0;    // the fuel that the JIT burnt
  std::string last_rewrite;

  std::uint64_t root_traces = 0;
  std::uint64_t side_traces = 0;
  std::uint64_t aborted_traces = 0;
  std::uint64_t trace_entries = 0;  // times the interpreter handed over to compiled code
  std::uint64_t exits = 0;          // times compiled code handed back

  // Hashes of what the JIT did (IR operations by type, folds, exits, spills, snapshot shapes),
  // sorted and without repeats.
  std::vector<std::uint32_t> features;
};

struct ParsedProgram {
  std::string source;
  syntax::Node file;
  std::vector<syntax::Diagnostic> diagnostics;
};

// Runs share nothing but the syntax tree of the last program, which is usually run in several
// modes.
class Engine {
 public:
  // Reports every failure in the result, and throws nothing.
  EngineResult execute(const EngineRequest& request);

 private:
  std::optional<ParsedProgram> last_;
};

inline EngineResult execute(const EngineRequest& request) {
  return Engine().execute(request);
}

}  // namespace offtrace::harness::builtin
