// The start and the end of a run, its output, and its functions and constants.
#include "engine/interp/machine.h"

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {
namespace {

using runtime::Level;
using runtime::Stop;

constexpr std::int64_t kErrorLevel = 1;
constexpr int kFatalExitCode = 255;

std::string_view label_of(Level level) {
  if (level == Level::Notice || level == Level::UserNotice) return "Notice";
  return level == Level::Deprecated || level == Level::UserDeprecated ? "Deprecated" : "Warning";
}

}  // namespace

Machine::Machine(const bytecode::Program& program, MachineOptions options)
    : program_(program),
      options_(std::move(options)),
      stack_(options_.max_depth),
      classes_(*this),
      functions_(program.top_level_functions) {
  steps_left = static_cast<std::int64_t>(std::min<std::uint64_t>(options_.max_steps, INT64_MAX));
}

int Machine::run() {
  try {
    try {
      run_script();
      return 0;
    } catch (const runtime::Thrown& uncaught) {
      handle_uncaught(uncaught.object);
      return kFatalExitCode;
    }
  } catch (Stop& stop) {
    if (stop.reason == Stop::Reason::Exit) return stop.exit_code;
    if (stop.line == 0) stop.line = current_line();
    if (stop.reason != Stop::Reason::Fatal) throw;
    print_fatal(stop);
    return kFatalExitCode;
  }
}

void Machine::run_script() {
  for (const bytecode::CompileDiagnostic& diagnostic : program_.diagnostics) {
    print_diagnostic(label_of(diagnostic.level), diagnostic.message, diagnostic.line);
  }
  Value* frame = stack_.begin();
  frame[bytecode::kCalleeSlot] = Value::address(&program_.script());
  frame[bytecode::kContextSlot] = Value::null();
  enter(frame, 0, nullptr);
  classes_.declare_early();
  interpret();
}

void Machine::handle_uncaught(const Value& exception) {
  try {
    if (!exception_handlers.empty() && exception_handlers.back().is_set()) {
      const Value handler = std::exchange(exception_handlers.back(), Value::null());
      call(handler, {&exception, 1});
      return;
    }
    const Value text = to_string(*this, exception);
    const Value& line = exception.as_object()->slots()[runtime::kThrowableLine].deref();
    if ((error_reporting & kErrorLevel) == 0) return;
    print_diagnostic("Fatal error", fmt::format("Uncaught {}\n  thrown", text.text()),
                     to_int(*this, line));
  } catch (const runtime::Thrown&) {
    runtime::refuse("an exception while an uncaught one is handled");
  }
}

void Machine::print_diagnostic(std::string_view label, std::string_view message,
                               std::uint32_t line) {
  write(fmt::format("\n{}: {} in {} on line {}\n", label, message, program_.path, line));
}

void Machine::print_fatal(const Stop& stop) {
  if ((error_reporting & kErrorLevel) == 0) return;
  print_diagnostic("Fatal error", stop.message, stop.line);
  write(fmt::format("Stack trace:\n{}\n", runtime::format_trace(*backtrace().as_array())));
}

void Machine::write(std::string_view bytes) {
  output_bytes_ += bytes.size();
  if (output_bytes_ > options_.max_output) {
    throw Stop{Stop::Reason::OutputLimit,
               fmt::format("the program prints more than {} bytes", options_.max_output)};
  }
  options_.output(bytes);
}

void Machine::report(Level level, const std::string& message) {
  const auto bit = static_cast<std::int64_t>(level);
  const std::uint32_t line = current_line();
  if (!in_error_handler_ && !error_handlers.empty() && error_handlers.back().callback.is_set() &&
      (error_handlers.back().levels & bit) != 0) {
    const Value arguments[] = {Value::integer(bit), Value::string(message),
                               Value::string(program_.path), Value::integer(line)};
    struct Reset {
      bool& flag;
      ~Reset() { flag = false; }
    } const reset{in_error_handler_ = true};
    const Value handled = call(Value(error_handlers.back().callback), arguments);
    if (!handled.is(Type::Bool) || handled.as_bool()) return;
  }
  if ((error_reporting & bit) != 0) print_diagnostic(label_of(level), message, line);
}

const Callable* Machine::find_function(std::string_view name) {
  name = runtime::without_root(name);
  if (const auto found = functions_.find(name); found != functions_.end()) return found->second;
  const Callable* builtin = runtime::find_builtin(name);
  if (builtin == nullptr && runtime::php_has_function(name)) {
    runtime::refuse(fmt::format("the function {}()", name));
  }
  return builtin;
}

const Value* Machine::find_constant(std::string_view name) {
  name = runtime::without_root(name);
  if (const auto found = constants_.find(name); found != constants_.end()) return &found->second;
  if (Value builtin = runtime::builtin_constant(name); builtin.is_defined()) {
    return &(constants_[std::string(name)] = std::move(builtin));
  }
  if (runtime::php_has_constant(name)) runtime::refuse(fmt::format("the constant {}", name));
  return nullptr;
}

bool Machine::define_constant(std::string_view name, Value value) {
  if (runtime::php_has_constant(name) || name == "__COMPILER_HALT_OFFSET__" ||
      find_constant(name) != nullptr) {
    warn("Constant {} already defined, this will be an error in PHP 9", name);
    return false;
  }
  constants_.emplace(name, std::move(value));
  return true;
}

Machine::Caller Machine::caller() {
  const Value* frame = nearest_php_code().frame;
  if (frame == nullptr) return {};
  const Callable& function = callable_of(frame);
  return {&function == &program_.script() ? nullptr : &function, function.scope,
          called_class_of(frame), program_.strict_types};
}

Value Machine::caller_arguments() {
  const Value* frame = nearest_php_code().frame;
  return frame != nullptr ? arguments_of(frame) : Value::empty_array();
}

Value Machine::rebind_closure(const Object& closure, const Value& self, const Class* scope) {
  Value copy = closure.clone();
  const std::span<Value> slots = copy.as_object()->slots();
  if (scope == nullptr && self.is(Type::Object)) scope = closure.cls;
  const auto& function = *slots[runtime::kClosureFunction].as_address<const Function>();
  slots[runtime::kClosureFunction] = Value::address(&classes_.in_scope(function, scope));
  slots[runtime::kClosureContext] =
      self.is(Type::Object) || scope == nullptr ? self : Value::address(scope);
  return copy;
}

}  // namespace offtrace::interp
