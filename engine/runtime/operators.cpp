#include "engine/runtime/operators.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/runtime/conversions.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime {
namespace {

// An int or a float, or Undefined if the value cannot be an operand of arithmetic.
Value to_number(Context& context, const Value& value) {
  if (value.is_number()) return value;
  if (value.type() <= Type::Bool) return Value::integer(is_truthy(value) ? 1 : 0);
  if (!value.is(Type::String)) return {};
  NumericPrefix prefix = parse_numeric_prefix(value.text());
  if (prefix.number.is_defined() && !prefix.is_whole) {
    context.warn("A non-numeric value encountered");
  }
  return std::move(prefix.number);
}

Value to_int_operand(Context& context, const Value& value) {
  Value number = to_number(context, value);
  if (!number.is(Type::Float)) return number;
  if (value.is(Type::Float)) return Value::integer(to_int_implicitly(context, value.as_float()));
  const std::int64_t whole = clamp_to_int(number.as_float());
  if (static_cast<double>(whole) != number.as_float()) warn_lost_precision(context, value);
  return Value::integer(whole);
}

// By squaring, going on in floats from the first product that overflows.
Value int_power(std::int64_t base, std::int64_t exponent) {
  std::int64_t result = 1;
  while (exponent > 0) {
    const auto wide_base = static_cast<double>(base);
    const auto wide_result = static_cast<double>(result);
    if (exponent % 2 != 0) {
      --exponent;
      if (__builtin_mul_overflow(result, base, &result)) {
        return Value::number(wide_result * wide_base * std::pow(wide_base, exponent));
      }
    } else {
      exponent /= 2;
      if (__builtin_mul_overflow(base, base, &base)) {
        return Value::number(wide_result * std::pow(wide_base * wide_base, exponent));
      }
    }
  }
  return Value::integer(result);
}

Value power(Context& context, const Value& base, const Value& exponent) {
  if (base.is(Type::Int) && exponent.is(Type::Int) && exponent.as_int() >= 0) {
    return int_power(base.as_int(), exponent.as_int());
  }
  if (base.as_double() == 0 && exponent.as_double() < 0) {
    context.deprecate("Power of base 0 and negative exponent is deprecated");
  }
  return Value::number(std::pow(base.as_double(), exponent.as_double()));
}

Value array_union(Context& context, Value left, const Array& right) {
  context.charge_elements(left.as_array()->size() + right.size());
  // A loop by reference can tell that PHP copies even when there is nothing to add.
  if (left.as_array()->iteration_mark() != 0) left.mutable_array();
  for (const Array::Entry entry : right) {
    if (left.as_array()->find(entry.key) != nullptr) continue;
    left.mutable_array().add(entry.key) = entry.value.for_copy();
  }
  return left;
}

Value combine_bytes(Operation operation, std::string_view left, std::string_view right) {
  if (left.size() < right.size()) std::swap(left, right);
  std::string result(operation == Operation::BitOr ? left : left.substr(0, right.size()));
  for (std::size_t at = 0; at < right.size(); ++at) {
    result[at] = static_cast<char>(operate_on_ints(operation, left[at], right[at]).as_int());
  }
  return Value::string(result);
}

// Like an odometer whose wheels are a-z, A-Z and 0-9. Any other byte stops the carry.
std::string next_string(std::string text) {
  constexpr std::string_view kLast = "zZ9";
  constexpr std::string_view kFirst = "aA0";
  constexpr std::string_view kCarried = "aA1";
  std::size_t wheel = 2;
  for (auto byte = text.rbegin(); byte != text.rend(); ++byte) {
    wheel = kLast.find(*byte);
    if (wheel == std::string_view::npos) {
      const char lower = to_lower(*byte);
      if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9')) ++*byte;
      return text;
    }
    *byte = kFirst[wheel];
  }
  return kCarried[wheel] + text;
}

Value step_string(Context& context, Operation operation, Value value) {
  const Value number = parse_numeric(value.text());
  if (number.is_defined()) return operate_on_numbers(operation, number, number);
  if (operation == Operation::Increment) {
    context.deprecate("Increment on non-numeric string is deprecated, use str_increment() instead");
    return Value::string(next_string(std::string(value.text())));
  }
  if (value.text().empty()) {
    context.deprecate("Decrement on empty string is deprecated as non-numeric");
    return Value::integer(-1);
  }
  context.deprecate("Decrement on non-numeric string has no effect and is deprecated");
  return value;
}

Value step(Context& context, Operation operation, Value value) {
  const bool up = operation == Operation::Increment;
  if (value.is_number()) return operate_on_numbers(operation, value, value);
  if (value.is(Type::String)) return step_string(context, operation, std::move(value));
  if (value.is_counted()) {
    context.type_error("Cannot {} {}", up ? "increment" : "decrement", type_name(value));
  }
  if (up && !value.is_set()) return Value::integer(1);
  context.warn("{} on type {} has no effect, this will change in the next major version of PHP",
               up ? "Increment" : "Decrement", type_name(value));
  return value;
}

}  // namespace

std::string_view spelling_of(Operation operation) {
#define ROW(name, spelling) spelling,
  static constexpr std::array kSpellings = {OFFTRACE_ARITHMETIC(ROW) "++", "--"};
#undef ROW
  return kSpellings[static_cast<std::size_t>(operation)];
}

[[gnu::flatten]] void append_text(Context& context, Value& text, const Value& tail) {
  Digits digits;
  const std::string_view bytes = tail.is(Type::Int) ? digits.of(tail.as_int()) : tail.text();
  context.charge_bytes(bytes.size() + (text.as_counted()->count > 1 ? text.text().size() : 0));
  text.append(bytes);
}

[[gnu::flatten]] Value join_text(Context& context, const Value& head, const Value& tail,
                                 bool will_grow) {
  Digits head_digits;
  Digits tail_digits;
  const std::string_view first = head.is(Type::Int) ? head_digits.of(head.as_int()) : head.text();
  const std::string_view second = tail.is(Type::Int) ? tail_digits.of(tail.as_int()) : tail.text();
  context.charge_bytes(first.size() + second.size());
  return Value::join(first, second, will_grow ? Value::kSpareBytes : 0);
}

Value operate(Context& context, Operation operation, Value left, const Value& right) {
  if (is_step(operation)) return step(context, operation, std::move(left));
  if (operation == Operation::Concat) {
    if (!left.is(Type::String)) left = to_string(context, left);
    append_text(context, left, right.is(Type::Int) ? right : to_string(context, right));
    return left;
  }
  if (operation == Operation::Add && left.is(Type::Array) && right.is(Type::Array)) {
    return array_union(context, std::move(left), *right.as_array());
  }
  if (operation >= Operation::BitAnd && left.is(Type::String) && right.is(Type::String)) {
    context.charge_bytes(left.text().size() + right.text().size());
    return combine_bytes(operation, left.text(), right.text());
  }

  const bool needs_ints = operation == Operation::Modulo || operation >= Operation::ShiftLeft;
  const auto convert = needs_ints ? to_int_operand : to_number;
  const Value first = convert(context, left);
  const Value second = first.is_defined() ? convert(context, right) : Value();
  if (!second.is_defined()) {
    context.type_error("Unsupported operand types: {} {} {}", type_name(left),
                       spelling_of(operation), type_name(right));
  }
  if (operation == Operation::Power) return power(context, first, second);
  Value result = operate_on_numbers(operation, first, second);
  if (result.is_defined()) return result;
  if (operation == Operation::Divide) context.raise("DivisionByZeroError", "Division by zero");
  if (operation == Operation::Modulo) context.raise("DivisionByZeroError", "Modulo by zero");
  context.raise("ArithmeticError", "Bit shift by negative number");
  return {};
}

Value bit_not(Context& context, const Value& operand) {
  if (operand.is_number()) return Value::integer(~to_int_operand(context, operand).as_int());
  if (!operand.is(Type::String)) {
    context.type_error("Cannot perform bitwise not on {}", value_name(operand));
  }
  std::string bytes(operand.text());
  context.charge_bytes(bytes.size());
  for (char& byte : bytes) byte = static_cast<char>(~byte);
  return Value::string(bytes);
}

}  // namespace offtrace::runtime
