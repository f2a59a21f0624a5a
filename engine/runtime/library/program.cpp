// Builtins about the running program: its calls, constants and handlers.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/walk.h"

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
      0, "must be less than the number of the arguments passed to the currently executed function");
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

// "name" or "Class::name", or Undefined if the value does not have the form of a callback.
Value callback_name(const Value& value) {
  if (value.is(Type::String)) return value;
  if (value.is(Type::Object)) return Value::string(value.as_object()->cls->name + "::__invoke");
  if (!value.is(Type::Array) || value.as_array()->size() != 2) return {};
  const Value* holder = value.as_array()->find(0);
  const Value* method = value.as_array()->find(1);
  if (holder == nullptr || method == nullptr || !method->deref().is(Type::String)) return {};
  const Value& owner = holder->deref();
  if (!owner.is(Type::String) && !owner.is(Type::Object)) return {};
  return Value::string(fmt::format(
      "{}::{}",
      owner.is(Type::String) ? owner.text() : std::string_view(owner.as_object()->cls->name),
      method->deref().text()));
}

Value is_callable(const BuiltinCall& call) {
  const Value value = call[0];
  Value name = callback_name(value);
  const bool answer = call.flag(1) && !value.is(Type::Object)
                          ? name.is_defined()
                          : call.context.why_not_callable(value).empty();
  if (!call.has(2)) return Value::boolean(answer);
  if (value.is(Type::Object) && value.as_object()->cls->is_closure) {
    name = Value::string(
        value.as_object()->slots()[kClosureFunction].as_address<const Callable>()->name);
  } else if (!name.is_defined()) {
    name = value.is(Type::Array) ? Value::string("Array") : to_string(call.context, value);
  }
  call.assign(2, std::move(name));
  return Value::boolean(answer);
}

// A constant must not change through a reference among its elements.
Value without_references(const BuiltinCall& call, Path& path, const Value& value) {
  if (!value.is(Type::Array)) return value;
  if (path.contains(value)) call.reject(1, "cannot be a recursive array");
  const Path::Step step(call.context, path, value);
  Value copy = Value::empty_array();
  for (const Member& member : members_of(call.context, value)) {
    copy.as_array()->set(Key::exactly(member.key), without_references(call, path, member.value));
  }
  return copy;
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
  Path path;
  Value value = without_references(call, path, call[1]);
  return Value::boolean(call.context.define_constant(call[0].text(), std::move(value)));
}

Value defined(const BuiltinCall& call) {
  const std::string_view name = without_root(call[0].text());
  return Value::boolean(name == kDeprecatedConstant || call.context.find_constant(name) != nullptr);
}

Value constant(const BuiltinCall& call) {
  constexpr std::int64_t kStrictLevel = 2048;
  const std::string_view name = without_root(call[0].text());
  if (name == kDeprecatedConstant) {
    call.context.deprecate("Constant {} is deprecated since 8.4, the error level was removed",
                           name);
    return Value::integer(kStrictLevel);
  }
  if (const Value* found = call.context.find_constant(name)) return *found;
  if (names_class_constant(call)) call.refuse_with("a class constant that cannot be read");
  call.context.error("Undefined constant \"{}\"", as_shown(name));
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
    {"defined(string $constant_name)", defined},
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
