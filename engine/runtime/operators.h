// PHP's operators on values of any type. None of these takes a reference.
#pragma once

#include <cstdint>

#include "engine/runtime/context.h"

namespace offtrace::runtime {

// What a compound assignment, `++` or `--` can do to a place. All but the last two are binary.
// clang-format off
#define OFFTRACE_ARITHMETIC(X)                                                               \
  X(Add, "+") X(Subtract, "-") X(Multiply, "*") X(Divide, "/") X(Modulo, "%") X(Power, "**") \
  X(ShiftLeft, "<<") X(ShiftRight, ">>") X(BitAnd, "&") X(BitOr, "|") X(BitXor, "^")         \
  X(Concat, ".")
// clang-format on

#define ROW(name, spelling) name,
enum class Operation : std::uint8_t { OFFTRACE_ARITHMETIC(ROW) Increment, Decrement };
#undef ROW

std::string_view spelling_of(Operation operation);

constexpr bool is_step(Operation operation) {
  return operation >= Operation::Increment;
}

// Increment and Decrement ignore `right`. `left` is taken by value so that a string or an array
// that nothing else holds can grow in place.
Value operate(Context& context, Operation operation, Value left, const Value& right);
Value bit_not(Context& context, const Value& operand);
// Adds a string or an int to a string.
void append_text(Context& context, Value& text, const Value& tail);
// Its commonest case, if that applies. The tail is too short to cost a step, or a call of memcpy().
[[gnu::always_inline]] inline bool try_append_short(String& text, const String& tail) {
  return tail.length <= 2 * kShortCopy && text.try_append(tail.view());
}
// A new string of two strings or ints.
Value join_text(Context& context, const Value& head, const Value& tail, bool will_grow);

// An int, a float or Undefined. With no destructor to run, it stays in registers where a Value
// would not.
struct Number {
  Type type = Type::Undefined;
  std::uint64_t bits = 0;

  Number() = default;
  explicit Number(std::int64_t value) : type(Type::Int), bits(value) {}
  explicit Number(double value) : type(Type::Float), bits(std::bit_cast<std::uint64_t>(value)) {}
  Value to_value() const { return Value::adopt(type, bits); }
};

// The cases that can neither warn nor throw, inline for the interpreter. Undefined for the rest.
[[gnu::always_inline]] inline Number calculate(Operation operation, std::int64_t left,
                                               std::int64_t right) {
  std::int64_t result = 0;
  const auto a = static_cast<double>(left);
  const auto b = static_cast<double>(right);
  switch (operation) {
    case Operation::Add:
      if (__builtin_add_overflow(left, right, &result)) [[unlikely]]
        return Number(a + b);
      return Number(result);
    case Operation::Subtract:
      if (__builtin_sub_overflow(left, right, &result)) [[unlikely]]
        return Number(a - b);
      return Number(result);
    case Operation::Multiply:
      if (__builtin_mul_overflow(left, right, &result)) [[unlikely]]
        return Number(a * b);
      return Number(result);
    case Operation::Divide:
      if (right == 0) return {};
      if ((right == -1 && left == INT64_MIN) || left % right != 0) return Number(a / b);
      return Number(left / right);
    case Operation::Modulo:
      if (right == 0) return {};
      return Number(right == -1 ? 0 : left % right);
    case Operation::ShiftLeft:
      if (right < 0) return {};
      return Number(right < 64 ? left << right : 0);
    case Operation::ShiftRight:
      if (right < 0) return {};
      return Number(left >> (right < 64 ? right : 63));
    case Operation::BitAnd: return Number(left & right);
    case Operation::BitOr: return Number(left | right);
    case Operation::BitXor: return Number(left ^ right);
    case Operation::Increment: return left == INT64_MAX ? Number(a + 1) : Number(left + 1);
    case Operation::Decrement: return left == INT64_MIN ? Number(a - 1) : Number(left - 1);
    default: return {};
  }
}

[[gnu::always_inline]] inline Number calculate(Operation operation, double left, double right) {
  switch (operation) {
    case Operation::Add: return Number(left + right);
    case Operation::Subtract: return Number(left - right);
    case Operation::Multiply: return Number(left * right);
    case Operation::Divide: return right == 0 ? Number() : Number(left / right);
    case Operation::Increment: return Number(left + 1);
    case Operation::Decrement: return Number(left - 1);
    default: return {};
  }
}

inline Value operate_on_ints(Operation operation, std::int64_t left, std::int64_t right) {
  return calculate(operation, left, right).to_value();
}

inline Value operate_on_numbers(Operation operation, const Value& left, const Value& right) {
  if (left.is(Type::Int) && right.is(Type::Int))
    return operate_on_ints(operation, left.as_int(), right.as_int());
  if (!left.is_number() || !right.is_number()) return {};
  return calculate(operation, left.as_double(), right.as_double()).to_value();
}

}  // namespace offtrace::runtime
