// Runs one program on the built-in engine, in the calling process.
//
// Bad generated code can take the process down. Everything but the libFuzzer targets and the
// engine's own tests therefore calls this from a worker process.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/runtime/fault_set.h"
#include "engine/syntax/parser.h"
#include "harness/model/mode.h"
#include "harness/model/outcome.h"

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
  // When set, receives the output as it is made, and Outcome::output stays empty.
  std::function<void(std::string_view)> on_output;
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
  // Reports every failure in the outcome, and throws nothing. End::Unavailable stands for an
  // unknown setting or dump, or a value out of range.
  Outcome execute(const EngineRequest& request);

 private:
  std::optional<ParsedProgram> last_;
};

inline Outcome execute(const EngineRequest& request) {
  return Engine().execute(request);
}

}  // namespace offtrace::harness::builtin
