// Folds constants and identities, and fuses a comparison into the branch that tests it.
//
// Every rule gives the same type and the same bits as the instruction that it replaces, for every
// operand. That is why floats have so few: x + 0.0 is not x when x is -0.0.
#include <cmath>

#include "engine/jit/ir/builder.h"
#include "engine/runtime/faults.h"
#include "engine/runtime/numbers.h"

namespace offtrace::jit {
namespace {

using runtime::Operation;
using runtime::Value;

constexpr auto kTwo = std::bit_cast<std::int64_t>(2.0);

template <typename Number>
bool holds(Condition condition, Number left, Number right) {
  switch (condition) {
    case Condition::Equal: return left == right;
    case Condition::NotEqual: return left != right;
    case Condition::Less: return left < right;
    case Condition::LessOrEqual: return left <= right;
    default: return std::bit_cast<std::uint64_t>(left) < std::bit_cast<std::uint64_t>(right);
  }
}

bool holds(Condition condition, const Ir& left, const Ir& right) {
  if (left.type != Type::Float) return holds(condition, left.immediate, right.immediate);
  return holds(condition, std::bit_cast<double>(left.immediate),
               std::bit_cast<double>(right.immediate));
}

// Undefined if the operation is not one to fold.
Value evaluate(Op op, std::int64_t a, std::int64_t b) {
  const auto x = std::bit_cast<double>(a);
  const auto y = std::bit_cast<double>(b);
  switch (op) {
    case Op::Add:
    case Op::AddChecked: return operate_on_ints(Operation::Add, a, b);
    case Op::Subtract:
    case Op::SubtractChecked: return operate_on_ints(Operation::Subtract, a, b);
    case Op::Multiply:
    case Op::MultiplyChecked: return operate_on_ints(Operation::Multiply, a, b);
    case Op::Quotient: return b > 0 ? Value::integer(a / b) : Value();
    case Op::Remainder: return operate_on_ints(Operation::Modulo, a, b);
    case Op::And: return Value::integer(a & b);
    case Op::Or: return Value::integer(a | b);
    case Op::Xor: return Value::integer(a ^ b);
    case Op::ShiftLeft: return operate_on_ints(Operation::ShiftLeft, a, b);
    case Op::ShiftRight: return operate_on_ints(Operation::ShiftRight, a, b);
    case Op::Minimum: return Value::integer(std::min(a, b));
    case Op::Maximum: return Value::integer(std::max(a, b));
    case Op::FloatAdd: return Value::number(x + y);
    case Op::FloatSubtract: return Value::number(x - y);
    case Op::FloatMultiply: return Value::number(x * y);
    case Op::FloatDivide: return calculate(Operation::Divide, x, y).to_value();
    case Op::FloatAbsolute: return Value::number(std::fabs(x));
    case Op::BoolToInt: return Value::integer(a);
    case Op::IntToFloat: return Value::number(static_cast<double>(a));
    case Op::FloatToInt:
      return runtime::fits_int(x) ? Value::integer(runtime::wrap_to_int(x)) : Value();
    default: return {};
  }
}

// The right operand that leaves the left one as it is.
std::optional<std::int64_t> neutral_element(Op op) {
  switch (op) {
    case Op::AddChecked:
    case Op::SubtractChecked:
    case Op::Or:
    case Op::Xor:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::FloatSubtract: return 0;  // the bits of +0.0
    case Op::MultiplyChecked:
    case Op::Quotient: return 1;
    case Op::And: return -1;
    case Op::FloatMultiply:
    case Op::FloatDivide: return std::bit_cast<std::int64_t>(1.0);
    default: return std::nullopt;
  }
}

}  // namespace

bool Builder::may_fold(const Ir& instruction, std::string_view rule) {
  return compilation_.allow(Pass::Fold, instruction.op, rule);
}

Builder::Replacement Builder::fold(Ir& instruction) {
  if (instruction.op == Op::Compare || instruction.op == Op::Guard)
    fold_remainder_test(instruction);
  if (instruction.op == Op::Guard || instruction.op == Op::Branch) return fold_test(instruction);
  if (instruction.op == Op::Select) return fold_select(instruction);
  if (instruction.op < Op::Add || instruction.op > Op::Compare) return std::nullopt;
  if (const Replacement folded = fold_constants(instruction)) return folded;
  return fold_identity(instruction);
}

Builder::Replacement Builder::fold_constants(const Ir& instruction) {
  const Ir& a = trace[instruction.a];
  const Ir& b = trace[instruction.b];
  if (!a.is_constant() || (instruction.b != Ref::None && !b.is_constant())) return std::nullopt;
  const Value value = instruction.op == Op::Compare
                          ? Value::boolean(holds(instruction.condition, a, b))
                          : evaluate(instruction.op, a.immediate, b.immediate);
  const bool overflowed = value.is(Type::Float) && instruction.type == Type::Int;
  if (!value.is_defined() || overflowed || !may_fold(instruction, "constants")) return std::nullopt;
  return constant(instruction.type, value.bits());
}

Builder::Replacement Builder::fold_identity(Ir& instruction) {
  const Op op = instruction.op;
  const Ir a = trace[instruction.a];
  const Ir b = trace[instruction.b];
  if (b.is_constant()) {
    if (neutral_element(op) == b.immediate && may_fold(instruction, "neutral"))
      return instruction.a;
    if (op == Op::FloatAdd && b.immediate == 0 && compilation_.has(Fault::SignedZero) &&
        may_fold(instruction, "neutral"))
      return instruction.a;
    if (op == Op::FloatDivide && b.immediate < 0 && compilation_.has(Fault::ReciprocalDivision) &&
        may_fold(instruction, "reciprocal")) {
      return emit(Op::FloatMultiply, Type::Float, instruction.a,
                  number(1 / std::bit_cast<double>(b.immediate)));
    }
    if (op == Op::FloatMultiply && b.immediate == kTwo && may_fold(instruction, "doubling")) {
      return emit(Op::FloatAdd, Type::Float, instruction.a, instruction.a);
    }
    const bool absorbs = (b.immediate == 0 && (op == Op::And || op == Op::MultiplyChecked)) ||
                         (b.immediate == -1 && op == Op::Or);
    if (absorbs && may_fold(instruction, "absorbing")) return instruction.b;
  }
  if (op == Op::FloatMultiply && a.is_constant() && a.immediate == kTwo &&
      may_fold(instruction, "doubling")) {
    return emit(Op::FloatAdd, Type::Float, instruction.b, instruction.b);
  }
  const bool is_idempotent =
      op == Op::And || op == Op::Or || op == Op::Minimum || op == Op::Maximum;
  if (instruction.a == instruction.b) {
    if (is_idempotent && may_fold(instruction, "same operands")) return instruction.a;
    if ((op == Op::Xor || op == Op::SubtractChecked) && may_fold(instruction, "same operands")) {
      return constant(instruction.type, 0);
    }
  }
  // Only NAN differs from itself.
  if (op == Op::Compare && instruction.a == instruction.b &&
      (a.type != Type::Float || compilation_.has(Fault::SelfComparison)) &&
      may_fold(instruction, "same operands")) {
    return boolean(holds(instruction.condition, std::int64_t{0}, std::int64_t{0}));
  }
  // (x | y) | x is the inner operation, and (x ^ y) ^ x is its other operand.
  if (a.op == op && (a.a == instruction.b || a.b == instruction.b)) {
    if (is_idempotent && may_fold(instruction, "nested")) {
      return op == Op::Or && b.op == Op::Phi && compilation_.has(Fault::AbsorptionFold)
                 ? instruction.b
                 : instruction.a;
    }
    if (op == Op::Xor && may_fold(instruction, "nested")) return a.a == instruction.b ? a.b : a.a;
  }
  return std::nullopt;
}

// A remainder by a power of two is 0 if the low bits are. It is above 0 only if the sign agrees
// too.
void Builder::fold_remainder_test(Ir& test) {
  const Ir remainder = trace[test.a];
  if (!is_equality(test.condition) || remainder.op != Op::Remainder ||
      !trace[remainder.b].is_constant() || !trace[test.b].is_constant())
    return;
  const std::int64_t divisor = trace[remainder.b].immediate;
  const std::int64_t wanted = trace[test.b].immediate;
  if (divisor <= 0 || wanted < 0 || !std::has_single_bit(static_cast<std::uint64_t>(divisor)) ||
      !may_fold(test, "low bits"))
    return;
  const std::int64_t sign = wanted == 0 || compilation_.has(Fault::OddRemainder) ? 0 : INT64_MIN;
  test.a = emit(Op::And, Type::Int, remainder.a, integer(sign | (divisor - 1)));
}

// A bool is tested by comparing it with false. Look through to what made it.
void Builder::fuse_comparison(Ir& test) {
  while (type_of(test.a) == Type::Bool && test.condition == Condition::NotEqual &&
         trace[test.b].is_constant() && trace[test.b].immediate == 0) {
    const Ir source = trace[test.a];
    // On x86-64 no one condition says that two floats are equal.
    const bool needs_two_tests =
        test.op == Op::Select && type_of(source.a) == Type::Float && is_equality(source.condition);
    if (source.op == Op::Compare && !needs_two_tests && may_fold(test, "fuse")) {
      test.a = source.a;
      test.b = source.b;
      test.condition = source.condition;
    } else if (source.op == Op::Xor && trace[source.b].is_constant() &&
               may_fold(test, "negation")) {
      test.a = source.a;
      test.expected = test.expected == (trace[source.b].immediate == 0);
    } else {
      break;
    }
  }
}

Builder::Replacement Builder::fold_test(Ir& test) {
  fuse_comparison(test);
  if (!trace[test.a].is_constant() || !trace[test.b].is_constant()) return std::nullopt;
  if (holds(test.condition, trace[test.a], trace[test.b]) != test.expected) {
    throw Abort{"a guard would always fail"};
  }
  return Ref::None;
}

Builder::Replacement Builder::fold_select(Ir& select) {
  if (select.c == select.d && may_fold(select, "same operands")) return select.c;
  fuse_comparison(select);
  const Ir& left = trace[select.a];
  const Ir& right = trace[select.b];
  if (!left.is_constant() || !right.is_constant() || !may_fold(select, "constants"))
    return std::nullopt;
  return holds(select.condition, left, right) == select.expected ? select.c : select.d;
}

}  // namespace offtrace::jit
