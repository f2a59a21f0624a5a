#include "engine/runtime/type_hint.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/runtime/context.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/names.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime {
namespace {

struct NamedBits {
  std::string_view name;
  std::uint16_t bits;
};

// In the order that PHP prints them. A wider set comes before the ones it contains.
constexpr std::array<NamedBits, 15> kNamedBits = {{
    {"mixed", TypeHint::kMixed},
    {"static", TypeHint::kStatic},
    {"iterable", TypeHint::kIterable},
    {"callable", TypeHint::kCallable},
    {"object", TypeHint::kObject},
    {"array", TypeHint::kArray},
    {"string", TypeHint::kString},
    {"int", TypeHint::kInt},
    {"float", TypeHint::kFloat},
    {"bool", TypeHint::kBool},
    {"false", TypeHint::kFalse},
    {"true", TypeHint::kTrue},
    {"void", TypeHint::kVoid},
    {"never", TypeHint::kNever},
    {"null", TypeHint::kNull},
}};

bool object_fits(const Class& actual, const TypeHint& hint, TypeScope scope) {
  if ((hint.bits & TypeHint::kStatic) != 0 && scope.called != nullptr &&
      actual.is_a(*scope.called)) {
    return true;
  }
  return std::any_of(hint.classes.begin(), hint.classes.end(), [&](const std::string& name) {
    if (same_name(name, "self")) return scope.self != nullptr && actual.is_a(*scope.self);
    if (same_name(name, "parent")) {
      return scope.self != nullptr && scope.self->parent != nullptr &&
             actual.is_a(*scope.self->parent);
    }
    return actual.is_a(name);
  });
}

// The conversions of weak typing, tried in PHP's order: int, float, string, bool.
Value convert_weakly(Context& context, const Value& value, std::uint16_t bits) {
  if (value.is(Type::Object)) {
    const bool stringable = value.as_object()->cls->magic(Magic::ToString) != nullptr;
    return stringable && (bits & TypeHint::kString) != 0 ? to_string(context, value) : Value();
  }
  if (!value.is_set() || value.is(Type::Array)) return {};

  Value number = value.is(Type::Bool) ? Value::integer(value.as_bool() ? 1 : 0) : value;
  if (value.is(Type::String)) number = parse_numeric(value.text());
  const bool wants_float = (bits & TypeHint::kFloat) != 0;
  if ((bits & TypeHint::kInt) != 0) {
    if (number.is(Type::Int)) return number;
    if (number.is(Type::Float) && !wants_float && fits_int(number.as_float())) {
      const auto whole = static_cast<std::int64_t>(number.as_float());
      if (static_cast<double>(whole) != number.as_float()) warn_lost_precision(context, value);
      return Value::integer(whole);
    }
  }
  if (wants_float && number.is_number()) return Value::number(number.as_double());
  if ((bits & TypeHint::kString) != 0) return to_string(context, value);
  if ((bits & TypeHint::kBool) == TypeHint::kBool) return Value::boolean(to_bool(context, value));
  return {};
}

}  // namespace

void TypeHint::add(std::string_view name) {
  for (const NamedBits& named : kNamedBits) {
    if (same_name(name, named.name)) {
      bits |= named.bits;
      return;
    }
  }
  classes.emplace_back(without_root(name));
}

bool TypeHint::admits(Type type) const {
  if (!is_declared()) return true;
  switch (type) {
    case Type::Null: return (bits & kNull) != 0;
    case Type::Bool: return (bits & kBool) == kBool;
    case Type::Int: return (bits & kInt) != 0;
    case Type::Float: return (bits & kFloat) != 0;
    case Type::String: return (bits & kString) != 0;
    case Type::Array: return (bits & (kArray | kIterable)) != 0;
    case Type::Object: return (bits & kObject) != 0;
    default: return false;
  }
}

std::string TypeHint::to_string() const {
  std::vector<std::string_view> parts(classes.begin(), classes.end());
  std::uint16_t rest = bits;
  if ((rest & kIterable) != 0) {
    parts.emplace_back("Traversable");
    rest = (rest & ~kIterable) | kArray;
  }
  for (const NamedBits& named : kNamedBits) {
    if ((rest & named.bits) != named.bits) continue;
    parts.push_back(named.name);
    rest &= ~named.bits;
  }
  if (parts.size() == 2 && parts[1] == "null") return "?" + std::string(parts[0]);
  std::string text;
  for (const std::string_view part : parts) text.append(text.empty() ? "" : "|").append(part);
  return text;
}

bool fits_exactly(Context& context, const Value& value, const TypeHint& hint, TypeScope scope) {
  if (hint.admits(value.type())) return true;
  if (value.is(Type::Bool)) {
    return (hint.bits & (value.as_bool() ? TypeHint::kTrue : TypeHint::kFalse)) != 0;
  }
  if (value.is(Type::Object) && object_fits(*value.as_object()->cls, hint, scope)) return true;
  return (hint.bits & TypeHint::kCallable) != 0 && context.why_not_callable(value).empty();
}

bool coerce(Context& context, Value& value, const TypeHint& hint, bool strict, TypeScope scope) {
  if (fits_exactly(context, value, hint, scope)) return true;
  Value converted;
  if (!strict) {
    converted = convert_weakly(context, Value(value), hint.bits);
  } else if (value.is(Type::Int) && (hint.bits & TypeHint::kFloat) != 0) {
    converted = Value::number(value.as_double());
  }
  if (!converted.is_defined()) return false;
  value = std::move(converted);
  return true;
}

}  // namespace offtrace::runtime
