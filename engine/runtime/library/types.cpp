// Builtins that test, name and convert types.
#include <cctype>

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

template <Type... kTypes>
Value has_type(const BuiltinCall& call) {
  return Value::boolean((call[0].is(kTypes) || ...));
}

Value is_numeric(const BuiltinCall& call) {
  const Value& value = call[0];
  return Value::boolean(value.is(Type::String) ? parse_numeric(value.text()).is_defined()
                                               : value.is_number());
}

Value is_array_or(const Value& value, std::string_view interface) {
  return Value::boolean(value.is(Type::Object) ? value.as_object()->cls->is_a(interface)
                                               : value.is(Type::Array));
}

Value gettype(const BuiltinCall& call) {
  switch (call[0].type()) {
    case Type::Null: return Value::string("NULL");
    case Type::Bool: return Value::string("boolean");
    case Type::Int: return Value::string("integer");
    case Type::Float: return Value::string("double");
    default: return Value::string(name_of(call[0].type()));
  }
}

Value intval(const BuiltinCall& call) {
  if (call.integer_or(1, 10) != 10 && call[0].is(Type::String)) call.refuse_with("a base");
  return Value::integer(to_int(call.context, call[0]));
}

Value floatval(const BuiltinCall& call) {
  return Value::number(to_float(call.context, call[0]));
}

Value cast_by_name(const BuiltinCall& call, const Value& value) {
  Context& context = call.context;
  const std::string type = lowercase(call[1].text());
  if (type == "int" || type == "integer") return Value::integer(to_int(context, value));
  if (type == "float" || type == "double") return Value::number(to_float(context, value));
  if (type == "bool" || type == "boolean") return Value::boolean(to_bool(context, value));
  if (type == "string") return to_string(context, value);
  if (type == "array") return to_array(context, value);
  if (type == "object") return to_object(context, value);
  if (type == "null") return Value::null();
  if (type == "resource") call.refuse_with("this type");
  call.reject(1, "must be a valid type");
}

Value settype(const BuiltinCall& call) {
  call.assign(0, cast_by_name(call, Value(call[0])));
  return Value::boolean(true);
}

template <int (*kTest)(int)>
Value all_bytes(const BuiltinCall& call) {
  if (!call[0].is(Type::String)) call.refuse_with("anything but a string");
  const std::string_view text = call[0].text();
  const auto passes = [](unsigned char byte) { return byte < 128 && kTest(byte) != 0; };
  return Value::boolean(!text.empty() && std::all_of(text.begin(), text.end(), passes));
}

constexpr Row kTypeRows[] = {
    {"is_null(mixed $value)", has_type<Type::Null>},
    {"is_bool(mixed $value)", has_type<Type::Bool>},
    {"is_int(mixed $value)", has_type<Type::Int>},
    {"is_integer(mixed $value)", has_type<Type::Int>},
    {"is_long(mixed $value)", has_type<Type::Int>},
    {"is_float(mixed $value)", has_type<Type::Float>},
    {"is_double(mixed $value)", has_type<Type::Float>},
    {"is_string(mixed $value)", has_type<Type::String>},
    {"is_array(mixed $value)", has_type<Type::Array>},
    {"is_object(mixed $value)", has_type<Type::Object>},
    {"is_resource(mixed $value)", has_type<>},
    {"is_scalar(mixed $value)", has_type<Type::Bool, Type::Int, Type::Float, Type::String>},
    {"is_numeric(mixed $value)", is_numeric},
    {"is_iterable(mixed $value)",
     [](const BuiltinCall& call) { return is_array_or(call[0], "Traversable"); }},
    {"is_countable(mixed $value)",
     [](const BuiltinCall& call) { return is_array_or(call[0], "Countable"); }},
    {"gettype(mixed $value)", gettype},
    {"get_debug_type(mixed $value)",
     [](const BuiltinCall& call) { return Value::string(type_name(call[0])); }},
    {"intval(mixed $value, int $base = 10)", intval},
    {"floatval(mixed $value)", floatval},
    {"doubleval(mixed $value)", floatval},
    {"boolval(mixed $value)",
     [](const BuiltinCall& call) { return Value::boolean(to_bool(call.context, call[0])); }},
    {"strval(mixed $value)",
     [](const BuiltinCall& call) { return to_string(call.context, call[0]); }},
    {"settype(mixed &$var, string $type)", settype},
    {"ctype_alnum(mixed $text)", all_bytes<std::isalnum>},
    {"ctype_alpha(mixed $text)", all_bytes<std::isalpha>},
    {"ctype_digit(mixed $text)", all_bytes<std::isdigit>},
    {"ctype_lower(mixed $text)", all_bytes<std::islower>},
    {"ctype_space(mixed $text)", all_bytes<std::isspace>},
    {"ctype_upper(mixed $text)", all_bytes<std::isupper>},
    {"ctype_xdigit(mixed $text)", all_bytes<std::isxdigit>},
};

}  // namespace

Table type_functions() {
  return kTypeRows;
}

}  // namespace offtrace::runtime::library
