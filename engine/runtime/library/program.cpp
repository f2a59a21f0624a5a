// Builtins about the running program: its calls, constants and handlers.
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

// `complaint` is what the builtin says outside any function.
Value own_arguments(const BuiltinCall& call, std::string_view complaint) {
  if (call.context.caller().function == nullptr)
    call.context.error("{}() {}", call.function->name, complaint);
  if (!call.is_direct) call.context.error("Cannot call {}() dynamically", call.function->name);
  return call.context.caller_arguments();
}

Value func_get_args(const BuiltinCall& call) {
  return own_arguments(call, "cannot be called from the global scope");
}

Value func_num_args(const BuiltinCall& call) {
  return size_value(
      own_arguments(call, "must be called from a function context").as_array()->size());
}

Value func_get_arg(const BuiltinCall& call) {
  if (call[0].as_int() < 0) call.reject(0, "must be greater than or equal to 0");
  const Value arguments = func_get_args(call);
  if (const Value* found = arguments.as_array()->find(call[0].as_int())) return *found;
  call.reject(
      0, "must be less than the number of the arguments passed to the currently executed function",
      "Error");
}

Value call_user_func(const BuiltinCall& call) {
  return call.context.call(call[0], call.arguments.subspan(1)).deref();
}

Value call_user_func_array(const BuiltinCall& call) {
  std::vector<Value> arguments;
  for (const Array::Entry entry : call.array(1)) {
    if (entry.key.name != nullptr) refuse("named arguments");
    arguments.push_back(entry.value);
  }
  return call.context.call(call[0], arguments).deref();
}

Value is_callable(const BuiltinCall& call) {
  if (call.flag(1) || call.has(2)) call.refuse_with("more than one argument");
  return Value::boolean(call.context.why_not_callable(call[0]).empty());
}

bool names_class_constant(const BuiltinCall& call) {
  return call[0].text().find("::") != std::string_view::npos;
}

Value define(const BuiltinCall& call) {
  if (names_class_constant(call)) call.reject(0, "cannot be a class constant");
  if (call.flag(2)) {
    call.warn(
        "Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive "
        "constants is no longer supported");
  }
  return Value::boolean(call.context.define_constant(call[0].text(), call[1]));
}

const Value* find_constant(const BuiltinCall& call) {
  if (names_class_constant(call)) call.refuse_with("a class constant");
  return call.context.find_constant(without_root(call[0].text()));
}

Value constant(const BuiltinCall& call) {
  if (const Value* found = find_constant(call)) return *found;
  call.context.error("Undefined constant \"{}\"", without_root(call[0].text()));
}

Value error_reporting(const BuiltinCall& call) {
  std::int64_t& levels = call.context.error_reporting;
  return Value::integer(std::exchange(levels, static_cast<int>(call.integer_or(0, levels))));
}

Value set_error_handler(const BuiltinCall& call) {
  std::vector<Context::Handler>& handlers = call.context.error_handlers;
  Value previous = handlers.empty() ? Value::null() : handlers.back().callback;
  handlers.push_back({call[0], call.integer_or(1, kAllLevels)});
  return previous;
}

Value set_exception_handler(const BuiltinCall& call) {
  std::vector<Value>& handlers = call.context.exception_handlers;
  Value previous = handlers.empty() ? Value::null() : handlers.back();
  handlers.push_back(call[0]);
  return previous;
}

template <auto kHandlers>
Value restore_handler(const BuiltinCall& call) {
  auto& handlers = call.context.*kHandlers;
  if (!handlers.empty()) handlers.pop_back();
  return Value::boolean(true);
}

Value trigger_error(const BuiltinCall& call) {
  constexpr std::int64_t kUserError = 256;
  const std::int64_t wanted = call.integer_or(1, static_cast<std::int64_t>(Level::UserNotice));
  if (wanted == kUserError) call.refuse_with("E_USER_ERROR");
  for (const Level level : {Level::UserWarning, Level::UserNotice, Level::UserDeprecated}) {
    if (static_cast<std::int64_t>(level) != wanted) continue;
    call.context.report(level, std::string(call[0].text()));
    return Value::boolean(true);
  }
  call.reject(1,
              "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED");
}

constexpr Row kProgramRows[] = {
    {"func_get_args()", func_get_args},
    {"func_num_args()", func_num_args},
    {"func_get_arg(int $position)", func_get_arg},
    {"call_user_func(callable $callback, mixed ...$args)", call_user_func},
    {"call_user_func_array(callable $callback, array $args)", call_user_func_array},
    {"is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null)", is_callable},
    {"function_exists(string $function)",
     [](const BuiltinCall& call) {
       return Value::boolean(call.context.find_function(without_root(call[0].text())) != nullptr);
     }},
    {"define(string $constant_name, mixed $value, bool $case_insensitive = false)", define},
    {"defined(string $constant_name)",
     [](const BuiltinCall& call) { return Value::boolean(find_constant(call) != nullptr); }},
    {"constant(string $name)", constant},
    {"error_reporting(?int $error_level = null)", error_reporting},
    {"set_error_handler(?callable $callback, int $error_levels = E_ALL)", set_error_handler},
    {"restore_error_handler()", restore_handler<&Context::error_handlers>},
    {"set_exception_handler(?callable $callback)", set_exception_handler},
    {"restore_exception_handler()", restore_handler<&Context::exception_handlers>},
    {"trigger_error(string $message, int $error_level = E_USER_NOTICE)", trigger_error},
};

}  // namespace

Table program_functions() {
  return kProgramRows;
}

}  // namespace offtrace::runtime::library
