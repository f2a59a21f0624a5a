// The start and the end of a run, its output, and its functions and constants.
#include "engine/interp/machine.h"

#include "engine/runtime/conversions.h"
#include "engine/runtime/count_audit.h"
#include "engine/runtime/heap.h"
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

std::string format_diagnostic(std::string_view label, std::string_view message,
                              std::string_view file, std::int64_t line) {
  return fmt::format("\n{}: {} in {} on line {}\n", label, message, file, line);
}

// Case matters in a constant's own name, but not in its namespace.
std::string constant_key(std::string_view name) {
  const std::string_view own = runtime::unqualified(name);
  return runtime::lowercase(name.substr(0, name.size() - own.size())).append(own);
}

}  // namespace

std::string compile_diagnostics(const bytecode::Program& program) {
  std::string text;
  for (const auto& [level, message, line] : program.diagnostics) {
    text += format_diagnostic(label_of(level), message, program.path, line);
  }
  return text;
}

Machine::Machine(const bytecode::Program& program, MachineOptions options)
    : program_(program),
      options_(std::move(options)),
      stack_(options_.max_depth),
      classes_(*this),
      functions_(program.top_level_functions) {
  steps_left = static_cast<std::int64_t>(std::min<std::uint64_t>(options_.max_steps, INT64_MAX));
}

int Machine::run() {
  // Handlers and static variables are let go only after the classes of their objects.
  struct EndOfRun {
    ~EndOfRun() { runtime::Heap::current().stop_freeing(); }
  } const end_of_run;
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
  try {
    const Value text = to_string(*this, exception);
    const std::span<Value> slots = exception.as_object()->slots();
    const Value file = to_string(*this, slots[runtime::kThrowableFile].deref());
    if ((error_reporting & kErrorLevel) != 0) {
      write(format_diagnostic("Fatal error", fmt::format("Uncaught {}\n  thrown", text.text()),
                              file.text().empty() ? "Unknown" : file.text(),
                              to_int(*this, slots[runtime::kThrowableLine].deref())));
    }
  } catch (const runtime::Thrown&) {
    runtime::refuse("an exception while an uncaught one is printed");
  }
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

void Machine::print_diagnostic(std::string_view label, std::string_view message,
                               std::uint32_t line) {
  write(format_diagnostic(label, message, line == 0 ? "Unknown" : program_.path, line));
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
  report_at(level, message, current_line());
}

void Machine::report_at(Level level, const std::string& message, std::uint32_t line) {
  if (!call_error_handler(level, message, line) &&
      (error_reporting & static_cast<std::int64_t>(level)) != 0) {
    print_diagnostic(label_of(level), message, line);
  }
}

// Says whether there is one, and it dealt with the error.
bool Machine::call_error_handler(Level level, const std::string& message, std::uint32_t line) {
  const auto bit = static_cast<std::int64_t>(level);
  if (error_handlers.empty() || !error_handlers.back().callback.is_set() ||
      (error_handlers.back().levels & bit) == 0) {
    return false;
  }
  // It is out of force while it runs, and comes back unless it has put another in its place.
  struct Suspension {
    std::vector<Handler>& handlers;
    Value callback;
    ~Suspension() {
      if (handlers.empty()) handlers.emplace_back();
      if (!handlers.back().callback.is_set()) handlers.back().callback = std::move(callback);
    }
  } suspension{error_handlers, std::exchange(error_handlers.back().callback, Value::null())};
  const Value arguments[] = {Value::integer(bit), Value::string(message),
                             Value::string(program_.path), Value::integer(line)};
  const Value handled = call(suspension.callback, arguments);
  return !handled.is(Type::Bool) || handled.as_bool();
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
  if (const std::size_t split = name.rfind("::"); split != std::string_view::npos) {
    return find_class_constant(name.substr(0, split), name.substr(split + 2));
  }
  if (const auto found = constants_.find(constant_key(name)); found != constants_.end()) {
    return &found->second;
  }
  if (Value builtin = runtime::builtin_constant(name); builtin.is_defined()) {
    return &(constants_[std::string(name)] = std::move(builtin));
  }
  if (runtime::php_has_constant(name)) runtime::refuse(fmt::format("the constant {}", name));
  return nullptr;
}

const Value* Machine::find_class_constant(std::string_view class_name, std::string_view name) {
  const Class* cls = classes_.find_relative(class_name, caller());
  if (cls == nullptr || cls->kind == Class::Kind::Trait) return nullptr;
  const auto found = cls->constants.find(name);
  if (found == cls->constants.end() ||
      !is_accessible(found->second->visibility, found->second->owner, caller().scope)) {
    return nullptr;
  }
  return &classes_.constant(*cls, name, caller().scope);
}

bool Machine::define_constant(std::string_view name, Value value) {
  if (runtime::php_has_constant(name) || name == "__COMPILER_HALT_OFFSET__" ||
      find_constant(name) != nullptr) {
    warn("Constant {} already defined, this will be an error in PHP 9", constant_key(name));
    return false;
  }
  constants_.emplace(constant_key(name), std::move(value));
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

}  // namespace offtrace::interp
