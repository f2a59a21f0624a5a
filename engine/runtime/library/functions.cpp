// Finding a builtin function by name, and passing arguments to it.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime {
namespace {

NameMap<Callable> parse_tables() {
  using namespace library;
  NameMap<Callable> functions;
  const auto add = [&](std::initializer_list<Table> tables, bool are_self_contained) {
    for (const Table table : tables) {
      for (const Row& row : table) {
        Callable function = parse_signature(row);
        function.shortcut = find_shortcut(function.name);
        function.is_self_contained = are_self_contained;
        functions.emplace(function.name, function);
      }
    }
  };
  add({array_functions(), array_query_functions(), encoding_functions(), math_functions(),
       printf_functions(), range_functions(), replace_functions(), rounding_functions(),
       search_functions(), string_functions(), type_functions()},
      true);
  add({array_callback_functions(), array_update_functions(), dump_functions(), json_functions(),
       object_functions(), program_functions(), serialize_functions(), sort_functions()},
      false);
  return functions;
}

// "#1 ($first)", or only the number for an argument that a variadic parameter takes.
std::string describe_argument(const Callable& function, std::size_t index) {
  const Parameter* parameter = function.parameter_for(index);
  if (parameter == nullptr || parameter->variadic) return fmt::format("#{}", index + 1);
  return fmt::format("#{} (${})", index + 1, parameter->name);
}

void check_count(const BuiltinCall& call) {
  const Callable& function = *call.function;
  const std::size_t given = call.arguments.size();
  const std::size_t most = function.is_variadic() ? SIZE_MAX : function.parameters.size();
  if (given >= function.required && given <= most) return;
  if (function.name == "strtr") call.refuse_with("a wrong number of arguments");
  const std::size_t limit = given > most ? most : function.required;
  std::string_view bound = given > most ? "at most" : "at least";
  if (most == function.required) bound = "exactly";
  call.context.raise("ArgumentCountError", fmt::format("{}() expects {} {} argument{}, {} given",
                                                       function.qualified_name(), bound, limit,
                                                       limit == 1 ? "" : "s", given));
}

// Parameters that PHP does not treat as their declared type says. A wrong argument is refused.
constexpr std::pair<std::string_view, std::size_t> kIrregularParameters[] = {
    {"array_walk", 0}, {"strtr", 1}, {"implode", 0}, {"join", 0}, {"number_format", 0}};

void refuse_if_irregular(const BuiltinCall& call, std::size_t index) {
  const Value& value = call[index];
  const bool is_plain_scalar =
      value.is_set() && value.type() < Type::Array && (index == 0 || call.has(index + 1));
  for (const auto& [name, irregular] : kIrregularParameters) {
    if (name != call.function->name || index < irregular) continue;
    // An array there changes what the later parameters mean.
    if (index == irregular ? !is_plain_scalar
                           : call[irregular].is(Type::Array) && name != "array_walk") {
      call.refuse_with(fmt::format("{} for argument {}", type_name(value), index + 1));
    }
  }
}

Value convert_argument(const BuiltinCall& call, std::size_t index, const TypeHint& type,
                       bool strict) {
  refuse_if_irregular(call, index);
  constexpr auto kScalar = TypeHint::kBool | TypeHint::kInt | TypeHint::kFloat | TypeHint::kString;
  Value value = call[index];
  if ((type.bits & TypeHint::kCallable) != 0) {
    const std::string reason = call.context.why_not_callable(value);
    if (reason.empty()) return value;
    call.reject(index,
                fmt::format("must be a valid callback{}, {}",
                            type.admits(Type::Null) ? " or null" : "", reason),
                "TypeError");
  }
  if (!value.is_set() && !strict && (type.bits & kScalar) != 0) {
    call.context.deprecate("{}(): Passing null to parameter {} of type {} is deprecated",
                           call.function->qualified_name(),
                           describe_argument(*call.function, index), type.to_string());
    value = Value::boolean(false);  // which converts to the empty value of each scalar type
  }
  if (!coerce(call.context, value, type, strict)) call.reject_type(index, type.to_string());
  return value;
}

}  // namespace

Value convert_and_run(const BuiltinCall& given, bool strict_types) {
  check_count(given);
  for (std::size_t index = 0; index < given.arguments.size(); ++index) {
    Value& argument = given.arguments[index];
    if (given.function->takes_reference(index)) {
      argument.make_reference();
    } else if (argument.is(Type::Reference)) {
      argument = argument.deref();
    }
  }
  BuiltinCall call = given;
  std::vector<Value> copies;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const TypeHint& type = call.function->parameter_for(index)->type;
    if (type.admits(call[index].type())) continue;
    const Value converted = convert_argument(call, index, type, strict_types);
    if (copies.empty()) copies.assign(given.arguments.begin(), given.arguments.end());
    call.arguments = copies;
    copies[index] = converted;
    // PHP converts only to these in place, where a stack trace shows it.
    const bool shows =
        converted.is(Type::String) || (type.admits(Type::Int) && type.admits(Type::Float));
    if (shows && !call.converts_copies) given.arguments[index] = converted;
  }
  return run_as_given(call);
}

void BuiltinCall::reject(std::size_t index, std::string_view complaint,
                         std::string_view class_name) const {
  context.raise(class_name, fmt::format("{}(): Argument {} {}", function->qualified_name(),
                                        describe_argument(*function, index), complaint));
  __builtin_unreachable();
}

void BuiltinCall::reject_type(std::size_t index, std::string_view expected) const {
  reject(index, fmt::format("must be of type {}, {} given", expected, value_name((*this)[index])),
         "TypeError");
}

void BuiltinCall::assign(std::size_t index, Value value) const {
  Reference& reference = *arguments[index].as_reference();
  if (reference.constraints != nullptr && reference.value.type() != value.type()) {
    refuse_with("a typed property to write to");
  }
  reference.value = std::move(value);
}

void BuiltinCall::warn(std::string_view complaint) const {
  context.warn("{}(): {}", function->qualified_name(), complaint);
}

void BuiltinCall::refuse_with(std::string_view what) const {
  refuse(fmt::format("{}() with {}", function->qualified_name(), what));
}

const NameMap<Callable>& builtin_functions() {
  static const NameMap<Callable> kFunctions = parse_tables();
  return kFunctions;
}

const Callable* find_builtin(std::string_view name) {
  const auto found = builtin_functions().find(without_root(name));
  return found == builtin_functions().end() ? nullptr : &found->second;
}

}  // namespace offtrace::runtime
