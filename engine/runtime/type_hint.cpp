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
constexpr std::array<NamedBits, 14> kNamedBits = {{
    {"mixed", TypeHint::kMixed},
    {"static", TypeHint::kStatic},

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
    const Class* relative = relative_class(name, scope.self);
    return relative != nullptr ? actual.is_a(*relative) : actual.is_a(name);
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

const Class* relative_class(std::string_view name, const Class* self) {
  if (same_name(name, "self")) return self;
  return self != nullptr && same_name(name, "parent") ? self->parent : nullptr;
}

void TypeHint::add(std::string_view name) {
  if (same_name(name, "iterable")) {
    bits |= kArray;
    name = "Traversable";
  }
  for (const NamedBits& named : kNamedBits) {
    if (same_name(name, named.name)) {
      bits |= named.bits;
      return;
    }
  }
  classes.emplace_back(without_root(name));
}

std::string TypeHint::to_string(TypeScope scope) const {
  std::vector<std::string_view> parts;
  for (const std::string& name : classes) {
    const Class* cls = relative_class(name, scope.self);
    parts.push_back(cls != nullptr ? cls->display_name() : std::string_view(name));
  }
  std::uint16_t rest = bits;

  for (const NamedBits& named : kNamedBits) {
    if ((rest & named.bits) != named.bits) continue;
    const bool names_called = named.bits == kStatic && scope.called != nullptr;
    parts.push_back(names_called ? scope.called->display_name() : named.name);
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
