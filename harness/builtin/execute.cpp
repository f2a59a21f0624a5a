#include "harness/builtin/execute.h"

#include <algorithm>
#include <sstream>

#include "engine/bytecode/compiler.h"
#include "engine/bytecode/disassembler.h"
#include "engine/bytecode/optimizer.h"
#include "engine/bytecode/verifier.h"
#include "engine/interp/machine.h"
#include "engine/jit/jit.h"
#include "engine/jit/lockstep/lockstep.h"
#include "engine/runtime/heap.h"

namespace offtrace::harness::builtin {
namespace {

using runtime::Stop;

constexpr int kFatalExitCode = 255;
constexpr std::array<std::string_view, 5> kDumps = {"bytecode", "ir", "intervals", "asm", "exits"};

// `comment` is the program's first-line comment: "offtrace: name=value name=value".
jit::Settings settings_for(const std::string& comment, const Ini& overrides) {
  jit::Settings settings;
  std::istringstream words(comment.substr(comment.find(':') + 1));
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    settings.set(word.substr(0, equals),
                 equals == std::string::npos ? "" : word.substr(equals + 1));
  }
  for (const auto& [name, value] : overrides) settings.set(name, value);
  return settings;
}

End end_for(Stop::Reason reason) {
  switch (reason) {
    case Stop::Reason::Unsupported: return End::Unsupported;
    case Stop::Reason::StepLimit: return End::StepLimit;
    case Stop::Reason::MemoryLimit: return End::MemoryLimit;
    case Stop::Reason::OutputLimit: return End::OutputLimit;
    case Stop::Reason::DepthLimit: return End::DepthLimit;
    case Stop::Reason::CheckFailed: return End::CheckFailed;
    default: return End::Finished;
  }
}

// As PHP prints an error from before the program runs.
std::string describe_fatal(const EngineRequest& request, std::string_view message,
                           std::uint32_t line, bool has_stack_trace = true) {
  return fmt::format(
      "\nFatal error: {} in {} on line {}\n{}", message, request.path, line,
      has_stack_trace && request.fatal_backtraces ? "Stack trace:\n#0 {main}\n" : "");
}

class Execution {
 public:
  Execution(const EngineRequest& request, const ParsedProgram& parsed, Outcome& result)
      : request_(request), parsed_(parsed), result_(result) {}

  void perform() {
    for (const std::string& dump : request_.dumps) {
      if (std::find(kDumps.begin(), kDumps.end(), dump) != kDumps.end()) continue;
      throw std::invalid_argument(fmt::format(
          "there is no dump '{}' (there are bytecode, ir, intervals, asm and exits)", dump));
    }
    jit::Compilation compilation;
    compilation.settings = settings_for(parsed_.file.text, request_.settings);
    compilation.faults = request_.faults;
    compilation.checkers = request_.checkers;
    compilation.dumps = {dumps("ir"), dumps("intervals"), dumps("asm"), dumps("exits"),
                         request_.on_dump};
    jit::Jit jit(compilation);
    run(request_.mode == Mode::Tracing ? &jit : nullptr);

    const jit::Statistics& statistics = jit.statistics();
    result_.jit.ran = statistics.entries > 0;
    result_.jit.root_traces = statistics.root_traces;
    result_.jit.side_traces = statistics.side_traces;
    result_.jit.aborted_traces = statistics.aborted_traces;
    result_.jit.trace_entries = statistics.entries;
    result_.jit.exits = statistics.exits;
    result_.features = compilation.features();
    result_.rewrites = compilation.rewrites();
    result_.last_rewrite = compilation.last_rewrite();
    check_exits(jit.take_exit_log());
  }

 private:
  bool dumps(std::string_view what) const {
    return std::find(request_.dumps.begin(), request_.dumps.end(), what) != request_.dumps.end();
  }

  void write(std::string_view bytes) {
    if (request_.on_output) return request_.on_output(bytes);
    result_.output += bytes;
  }

  void run(interp::HotCodeHook* hook) {
    const runtime::Heap heap(request_.max_memory);
    bytecode::Program program{.path = request_.path};
    for (const auto& [message, line, is_warning] : parsed_.diagnostics) {
      program.diagnose(is_warning ? runtime::Level::CompileWarning : runtime::Level::Deprecated,
                       message, line);
    }
    try {
      compile(program);
      interpret(program, hook);
    } catch (const Stop& stop) {
      if (stop.reason == Stop::Reason::Fatal) write(interp::compile_diagnostics(program));
      stopped(stop);
    }
  }

  void compile(bytecode::Program& program) {
    bytecode::compile(parsed_.file, program);
    if (request_.checkers) {
      for (const bytecode::Function& function : program.functions) {
        verify(program, function, "compilation");
      }
    }
    if (request_.mode != Mode::Interpreter) optimize(program, request_.faults, request_.checkers);
    if (dumps("bytecode")) request_.on_dump(disassemble(program));
  }

  void interpret(const bytecode::Program& program, interp::HotCodeHook* hook) {
    interp::Machine machine(program, {.max_steps = request_.max_steps,
                                      .max_output = request_.max_output,
                                      .max_depth = request_.max_depth,
                                      .checkers = request_.checkers,
                                      .output = [this](std::string_view bytes) { write(bytes); },
                                      .hook = hook});
    machine.fatal_backtraces = request_.fatal_backtraces;
    const std::int64_t budget = machine.steps_left;
    try {
      result_.exit_code = machine.run();
    } catch (const Stop& stop) {
      stopped(stop);
    }
    result_.steps = static_cast<std::uint64_t>(budget) - machine.steps_left;
  }

  // Runs the same bytecode again, in the interpreter alone, past each exit that the JIT took.
  void check_exits(jit::ExitLog log) {
    if (log.visits.empty() || result_.end == End::CheckFailed) return;
    jit::Lockstep lockstep(std::move(log));
    const EngineRequest again{.path = request_.path,
                              .mode = Mode::Optimizer,
                              .faults = request_.faults,
                              .max_steps = request_.max_steps,
                              .max_memory = request_.max_memory,
                              .max_output = request_.max_output,
                              .max_depth = request_.max_depth};
    Outcome interpreted;
    Execution(again, parsed_, interpreted).run(&lockstep);
    const std::optional<jit::Lockstep::Difference>& difference = lockstep.first_difference();
    if (!difference) return;
    result_.first_wrong_exit = difference->message;
    result_.wrong_exit_shape = difference->shape;
    const bool is_quiet = result_.output == interpreted.output || request_.on_output;
    if (request_.checkers && result_.end == End::Finished && is_quiet) {
      stopped({Stop::Reason::CheckFailed, difference->message, difference->line});
    }
  }

  void stopped(const Stop& stop) {
    result_.end = end_for(stop.reason);
    result_.exit_code = kFatalExitCode;
    if (stop.reason == Stop::Reason::Fatal) {  // from the compiler
      write(describe_fatal(request_, stop.message, stop.line));
      return;
    }
    result_.line = stop.line;
    result_.message = stop.message;
    if (stop.reason == Stop::Reason::StepLimit) {
      result_.message =
          fmt::format("the program is still running after {} steps", request_.max_steps);
    }
  }

  const EngineRequest& request_;
  const ParsedProgram& parsed_;
  Outcome& result_;
};

}  // namespace

Outcome Engine::execute(const EngineRequest& request) {
  Outcome result;
  try {
    if (!last_ || last_->source != request.source) {
      ParsedProgram parsed = {.source = std::string(request.source)};
      parsed.file = syntax::parse(request.source, parsed.diagnostics);
      last_ = std::move(parsed);
    }
    Execution(request, *last_, result).perform();
  } catch (const syntax::SyntaxError& error) {
    result = {.end = End::SyntaxError,
              .exit_code = kFatalExitCode,
              .message = error.what(),
              .line = error.line()};
    if (const auto* fatal = dynamic_cast<const syntax::FatalError*>(&error)) {
      result.output = describe_fatal(request, error.what(), error.line(), fatal->has_stack_trace());
      if (request.on_output) request.on_output(std::exchange(result.output, {}));
    }
  } catch (const std::invalid_argument& error) {
    result = {.end = End::Unavailable, .message = error.what()};
  }
  if (result.end == End::CheckFailed) result.signature = signature_of_check(result.message);
  return result;
}

}  // namespace offtrace::harness::builtin
