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
// The same where that needs no memory, and is too little work to be charged. Else it gives false.
inline bool try_append_text(String& text, const String& tail) {
  return tail.length < Context::kBytesPerStep && text.try_append(tail.view());
}

// The cases that can neither warn nor throw, inline for the interpreter. Undefined for the rest.
[[gnu::always_inline]] inline Value operate_on_ints(Operation operation, std::int64_t left,
                                                    std::int64_t right) {
  std::int64_t result = 0;
  const auto a = static_cast<double>(left);
  const auto b = static_cast<double>(right);
  switch (operation) {
    case Operation::Add:
      return __builtin_add_overflow(left, right, &result) ? Value::number(a + b)
                                                          : Value::integer(result);
    case Operation::Subtract:
      return __builtin_sub_overflow(left, right, &result) ? Value::number(a - b)
                                                          : Value::integer(result);
    case Operation::Multiply:
      return __builtin_mul_overflow(left, right, &result) ? Value::number(a * b)
                                                          : Value::integer(result);
    case Operation::Divide:
      if (right == 0) return {};
      if ((right == -1 && left == INT64_MIN) || left % right != 0) return Value::number(a / b);
      return Value::integer(left / right);
    case Operation::Modulo:
      if (right == 0) return {};
      return Value::integer(right == -1 ? 0 : left % right);
    case Operation::ShiftLeft:
      if (right < 0) return {};
      return Value::integer(right < 64 ? left << right : 0);
    case Operation::ShiftRight:
      if (right < 0) return {};
      return Value::integer(left >> (right < 64 ? right : 63));
    case Operation::BitAnd: return Value::integer(left & right);
    case Operation::BitOr: return Value::integer(left | right);
    case Operation::BitXor: return Value::integer(left ^ right);
    case Operation::Increment:
      return left == INT64_MAX ? Value::number(a + 1) : Value::integer(left + 1);
    case Operation::Decrement:
      return left == INT64_MIN ? Value::number(a - 1) : Value::integer(left - 1);
    default: return {};
  }
}

[[gnu::always_inline]] inline Value operate_on_floats(Operation operation, double left,
                                                      double right) {
  switch (operation) {
    case Operation::Add: return Value::number(left + right);
    case Operation::Subtract: return Value::number(left - right);
    case Operation::Multiply: return Value::number(left * right);
    case Operation::Divide: return right == 0 ? Value() : Value::number(left / right);
    case Operation::Increment: return Value::number(left + 1);
    case Operation::Decrement: return Value::number(left - 1);
    default: return {};
  }
}

[[gnu::always_inline]] inline Value operate_on_numbers(Operation operation, const Value& left,
                                                       const Value& right) {
  if (left.is(Type::Int) && right.is(Type::Int)) {
    return operate_on_ints(operation, left.as_int(), right.as_int());
  }
  if (left.is(Type::Float) && right.is(Type::Float)) {
    return operate_on_floats(operation, left.as_float(), right.as_float());
  }
  if (left.is_number() && right.is_number()) {
    return operate_on_floats(operation, left.as_double(), right.as_double());
  }
  return {};
}

}  // namespace offtrace::runtime
