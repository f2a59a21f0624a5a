// The start and the end of a run.
#include "engine/interp/machine.h"

#include "engine/runtime/count_audit.h"
#include "engine/runtime/heap.h"

namespace offtrace::interp {
namespace {

using runtime::Stop;

constexpr int kFatalExitCode = 255;

}  // namespace

Machine::Machine(const bytecode::Program& program, MachineOptions options)
    : program_(program),
      options_(std::move(options)),
      stack_(program, options_.max_depth),
      classes_(*this),
      functions_(program.top_level_functions) {
  steps_left = static_cast<std::int64_t>(std::min<std::uint64_t>(options_.max_steps, INT64_MAX));
}

int Machine::run() {
  // Handlers and static variables are let go only after the classes of their objects.
  struct EndOfRun {
    ~EndOfRun() { runtime::Heap::current().stop_freeing(); }
  } const end_of_run;
  const int exit_code = run_to_end();
  runtime::Heap::current().check_shown_numbers();
  return exit_code;
}

int Machine::run_to_end() {
  try {
    int exit_code = 0;
    try {
      run_script();
    } catch (runtime::Thrown& uncaught) {
      exit_code = handle_uncaught(std::move(uncaught.object));
    }
    if (options_.checkers) check_counts();
    return exit_code;
  } catch (Stop& stop) {
    if (stop.reason == Stop::Reason::Exit) return stop.exit_code;
    if (stop.line == 0) stop.line = current_line();
    if (stop.reason != Stop::Reason::Fatal) throw;
    print_fatal(stop);
    return kFatalExitCode;
  }
}

void Machine::run_script() {
  if (!program_.diagnostics.empty()) write(compile_diagnostics(program_));
  Value* frame = stack_.begin();
  frame[bytecode::kCalleeSlot] = Value::address(&program_.script());
  frame[bytecode::kContextSlot] = Value::null();
  enter(frame, 0, nullptr);
  classes_.declare_early();
  interpret();
}

// Gives the exit code. A handler that throws may have set another to catch that.
int Machine::handle_uncaught(Value exception) {
  while (!exception_handlers.empty() && exception_handlers.back().is_set()) {
    try {
      call(std::exchange(exception_handlers.back(), Value::null()), {&exception, 1});
      return 0;
    } catch (runtime::Thrown& thrown) {
      exception = std::move(thrown.object);
    }
  }
  print_uncaught(exception);
  return kFatalExitCode;
}

// Only the script's frame is left by now.
void Machine::check_counts() const {
  runtime::CountAudit audit;
  const auto add = [&](const Value& value) { audit.add_root(value); };
  for (const Value& slot : std::span(stack_.begin(), program_.script().slot_count)) add(slot);
  for (const Value& constant : program_.constants) add(constant);
  for (const Function& function : program_.functions) {
    for (const Value& variable : function.static_values) add(variable);
  }
  for (const bytecode::ClassDeclaration& declaration : program_.classes) {
    for (const Property& property : declaration.properties) add(property.initial.value);
    for (const runtime::ClassConstant& constant : declaration.constants) add(constant.lazy.value);
  }
  classes_.for_each_value(add);
  for (const auto& [name, constant] : constants_) add(constant);
  for (const Handler& handler : error_handlers) add(handler.callback);
  for (const Value& handler : exception_handlers) add(handler);
  add(scratch_place_);
  audit.check(runtime::Heap::current());
}

}  // namespace offtrace::interp
