#include "engine/runtime/conversions.h"

#include <cmath>

#include "engine/runtime/numbers.h"

namespace offtrace::runtime {
namespace {

void warn_if_nan(Context& context, const Value& value, std::string_view target) {
  if (value.is(Type::Float) && std::isnan(value.as_float())) {
    context.warn("unexpected NAN value was coerced to {}", target);
  }
}

void warn_if_unrepresentable(Context& context, double value) {
  if (!fits_int(value)) {
    context.warn("The float {} is not representable as an int, cast occurred", format_float(value));
  }
}

std::string brief_string(std::string_view text) {
  constexpr std::size_t kShown = 15;
  constexpr std::string_view kEscaped = "\n\r\t\f\v\\\x1B";
  constexpr std::string_view kLetters = "nrtfv\\e";
  std::string result = "'";
  for (const char byte : text.substr(0, kShown)) {
    if (const std::size_t found = kEscaped.find(byte); found != std::string_view::npos) {
      result += {'\\', kLetters[found]};
    } else if (byte < ' ' || byte > '~') {
      result += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
    } else {
      result += byte;
    }
  }
  return result + (text.size() > kShown ? "...'" : "'");
}

}  // namespace

Value mangled_name(const Object::Field& field) {
  if (field.property == nullptr || field.property->visibility == Visibility::Public) {
    return field.name;
  }
  const bool is_private = field.property->visibility == Visibility::Private;
  return Value::string('\0' + (is_private ? field.property->owner->name : "*") + '\0' +
                       field.property->name);
}

PropertyName unmangle(std::string_view key) {
  if (!key.starts_with('\0')) return {key, {}};
  // An anonymous class's name has a zero byte of its own.
  const std::size_t owner_end = key.find('\0', 1);
  if (owner_end == std::string_view::npos || owner_end == 1 || key.ends_with('\0')) {
    refuse("a property name that starts with a zero byte");
  }
  return {key.substr(key.rfind('\0') + 1), key.substr(1, owner_end - 1)};
}

bool is_truthy(const Value& value) {
  switch (value.type()) {
    case Type::Bool:
    case Type::Int: return value.bits() != 0;
    case Type::Float: return value.as_float() != 0;
    case Type::String: return !value.text().empty() && value.text() != "0";
    case Type::Array: return value.as_array()->size() != 0;
    default: return value.is(Type::Object);
  }
}

bool to_bool(Context& context, const Value& value) {
  const bool result = is_truthy(value);
  warn_if_nan(context, value, "bool");
  return result;
}

std::int64_t to_int(Context& context, const Value& value) {
  switch (value.type()) {
    case Type::Int: return value.as_int();
    case Type::Float: {
      const double number = value.as_float();
      warn_if_unrepresentable(context, number);
      return wrap_to_int(number);
    }
    case Type::String: {
      const Value number = parse_numeric_prefix(value.text()).number;
      if (number.is(Type::Float)) return clamp_to_int(number.as_float());
      return number.is(Type::Int) ? number.as_int() : 0;
    }
    case Type::Object:
      context.warn("Object of class {} could not be converted to int", type_name(value));
      return 1;
    default: return is_truthy(value) ? 1 : 0;
  }
}

double to_float(Context& context, const Value& value) {
  if (value.is_number()) return value.as_double();
  if (value.is(Type::String)) {
    const Value number = parse_numeric_prefix(value.text()).number;
    if (!number.is_defined()) return 0;
    if (number.is(Type::Float) || number.as_int() != 0) return number.as_double();
    // "-0" reads as the int 0, which has lost its sign.
    const bool negative = value.text()[value.text().find_first_of("+-.0123456789")] == '-';
    return std::copysign(number.as_double(), negative ? -1 : 1);
  }
  if (value.is(Type::Object)) {
    context.warn("Object of class {} could not be converted to float", type_name(value));
    return 1;
  }
  return is_truthy(value) ? 1 : 0;
}

Value to_string(Context& context, const Value& value) {
  switch (value.type()) {
    case Type::String: return value;
    case Type::Int: return Value::string(Digits().of(value.as_int()));
    case Type::Float: {
      Value text = Value::string(format_float(value.as_float(), kEchoPrecision));
      warn_if_nan(context, value, "string");
      return text;
    }
    case Type::Array: context.warn("Array to string conversion"); return Value::string("Array");
    case Type::Object:
      if (const Callable* method = value.as_object()->cls->magic(Magic::ToString)) {
        return context.call_method(value, *method, {});
      }
      context.error("Object of class {} could not be converted to string", type_name(value));
    default: return Value::string(is_truthy(value) ? "1" : "");
  }
}

Value to_array(Context& context, const Value& value) {
  if (value.is(Type::Array)) return value;
  Value result = Value::empty_array();
  if (value.is(Type::Object) && !value.as_object()->cls->is_closure) {
    for (const Object::Field& field : value.as_object()->fields()) {
      if (!field.value.is_defined()) continue;
      result.as_array()->at(Key::of(mangled_name(field))) = field.value.for_copy();
    }
  } else if (value.is_set()) {
    result.as_array()->append(value);
    warn_if_nan(context, value, "array");
  }
  return result;
}

Value to_object(Context& context, const Value& value) {
  if (value.is(Type::Object)) return value;
  Value result = Object::instantiate(*context.find_class("stdClass"));
  Array& properties = *(result.as_object()->dynamic_properties = Value::empty_array()).as_array();
  if (value.is(Type::Array)) {
    context.charge_elements(value.as_array()->size());
    for (const Array::Entry entry : *value.as_array()) {
      const Value name = to_string(context, entry.key.to_value());
      properties.at(Key::named(name.as_string())) = entry.value.for_copy();
    }
  } else if (value.is_set()) {
    properties.at_name("scalar") = value;
    warn_if_nan(context, value, "object");
  }
  return result;
}

std::int64_t to_int_implicitly(Context& context, double value) {
  warn_if_unrepresentable(context, value);
  const std::int64_t result = wrap_to_int(value);
  if (std::isnan(value) || (fits_int(value) && static_cast<double>(result) != value)) {
    warn_lost_precision(context, Value::number(value));
  }
  return result;
}

void warn_lost_precision(Context& context, const Value& original) {
  if (original.is(Type::String)) {
    context.deprecate("Implicit conversion from float-string \"{}\" to int loses precision",
                      original.text());
  } else {
    context.deprecate("Implicit conversion from float {} to int loses precision",
                      format_float(original.as_float()));
  }
}

std::string_view type_name(const Value& value) {
  if (value.is(Type::Object)) return value.as_object()->cls->display_name();
  return value.is_defined() ? name_of(value.type()) : "null";
}

std::string_view value_name(const Value& value) {
  if (value.is(Type::Bool)) return value.as_bool() ? "true" : "false";
  return type_name(value);
}

std::string brief(const Value& value) {
  switch (value.type()) {
    case Type::Bool: return std::string(value_name(value));
    case Type::Int: return std::to_string(value.as_int());
    case Type::Float: return with_fraction(format_float(value.as_float(), kEchoPrecision));
    case Type::String: return brief_string(value.text());
    case Type::Array: return "Array";
    case Type::Object: return fmt::format("Object({})", type_name(value));
    default: return "NULL";
  }
}

}  // namespace offtrace::runtime
