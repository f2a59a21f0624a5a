// Operators on unboxed values. Whatever could warn or throw is left to the interpreter.
#include <cmath>

#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"
#include "engine/runtime/numbers.h"

namespace offtrace::jit {
namespace {

using runtime::Value;

bool is_number(const Seen& seen) {
  return seen.is(Type::Int) || seen.is(Type::Float);
}

// Null and bools count as 0 and 1.
Value numeric_value(const Seen& seen) {
  if (seen.is(Type::Null)) return Value::integer(0);
  return seen.is(Type::Bool) ? Value::integer(seen.as_int()) : seen.scalar();
}

// PHP warns when NAN becomes a bool.
bool has_quiet_truth(const Seen& seen) {
  return seen.is_defined() && !(seen.is(Type::Float) && std::isnan(seen.scalar().as_float()));
}

Op float_op(Operation operation) {
  switch (operation) {
    case Operation::Add: return Op::FloatAdd;
    case Operation::Subtract: return Op::FloatSubtract;
    case Operation::Multiply: return Op::FloatMultiply;
    default: return Op::FloatDivide;
  }
}

Condition condition_for(Opcode comparison) {
  switch (comparison) {
    case Opcode::Equal:
    case Opcode::Identical: return Condition::Equal;
    case Opcode::Less: return Condition::Less;
    case Opcode::LessOrEqual: return Condition::LessOrEqual;
    default: return Condition::NotEqual;
  }
}

}  // namespace

// The type that the operation gave, or Undefined if this case is not compiled inline.
Type Translator::arithmetic_result(Operation operation, const Seen& left, const Seen& right) {
  if (is_step(operation) && !is_number(left)) return Type::Undefined;
  const Value a = numeric_value(left);
  const Value b = is_step(operation) ? Value::integer(1) : numeric_value(right);
  const Type result = operate_on_numbers(operation, a, b).type();
  if (!a.is(Type::Int) || !b.is(Type::Int)) return result;
  switch (operation) {
    case Operation::Divide:
    case Operation::Modulo: return b.as_int() == -1 ? Type::Undefined : result;
    case Operation::ShiftLeft:
    case Operation::ShiftRight: return b.bits() < 64 ? result : Type::Undefined;
    default: return result == Type::Int ? result : Type::Undefined;  // it overflowed
  }
}

Ref Translator::as_number(Ref value) {
  if (ir_.type_of(value) == Type::Null) return ir_.integer(0);
  return ir_.type_of(value) == Type::Bool ? ir_.emit(Op::BoolToInt, Type::Int, value) : value;
}

Ref Translator::as_float(Ref value) {
  value = as_number(value);
  return ir_.type_of(value) == Type::Int ? ir_.emit(Op::IntToFloat, Type::Float, value) : value;
}

Ref Translator::arithmetic(Operation operation, Ref left, Ref right, const Seen& seen_left,
                           const Seen& seen_right) {
  const bool gives_int = arithmetic_result(operation, seen_left, seen_right) == Type::Int;
  if (is_step(operation)) {
    right = ir_.integer(1);
    operation = operation == Operation::Increment ? Operation::Add : Operation::Subtract;
  }
  left = as_number(left);
  right = as_number(right);
  if (ir_.type_of(left) == Type::Int && ir_.type_of(right) == Type::Int) {
    return integer_arithmetic(operation, left, right, gives_int);
  }
  right = as_float(right);
  if (operation == Operation::Divide) ir_.guard(Condition::NotEqual, right, ir_.number(0));
  return ir_.emit(float_op(operation), Type::Float, as_float(left), right);
}

// Dividing by 0 throws, and dividing the least int by -1 traps.
void Translator::guard_divisor(Ref divisor) {
  ir_.guard(Condition::NotEqual, divisor, ir_.integer(0));
  ir_.guard(Condition::NotEqual, divisor, ir_.integer(-1));
}

Ref Translator::integer_arithmetic(Operation operation, Ref left, Ref right, bool gives_int) {
  const auto emit = [&](Op op) { return ir_.emit(op, Type::Int, left, right); };
  switch (operation) {
    case Operation::Add: return emit(Op::AddChecked);
    case Operation::Subtract: return emit(Op::SubtractChecked);
    case Operation::Multiply: return emit(Op::MultiplyChecked);
    case Operation::Modulo: guard_divisor(right); return emit(Op::Remainder);
    case Operation::Divide: {
      guard_divisor(right);
      const Ref remainder = emit(Op::Remainder);
      ir_.guard(gives_int ? Condition::Equal : Condition::NotEqual, remainder, ir_.integer(0));
      if (gives_int) return emit(Op::Quotient);
      const Ref dividend = as_float(left);
      return ir_.emit(Op::FloatDivide, Type::Float, dividend, as_float(right));
    }
    case Operation::ShiftLeft:
    case Operation::ShiftRight:
      ir_.guard(ir_[left].is_constant() && compilation_.has(Fault::NegativeShift)
                    ? Condition::Less
                    : Condition::Below,
                right, ir_.integer(64));
      return emit(operation == Operation::ShiftLeft ? Op::ShiftLeft : Op::ShiftRight);
    case Operation::BitAnd: return emit(Op::And);
    case Operation::BitOr: return emit(Op::Or);
    default: return emit(Op::Xor);
  }
}

bool Translator::binary(const Step& step) {
  const Operation operation = operation_of(step.pc->opcode);
  if (arithmetic_result(operation, step.a, step.b) == Type::Undefined) return false;
  const Ref left = value(step.pc->a, step.a);
  const Ref right = value(step.pc->b, step.b);
  return finish(step, {arithmetic(operation, left, right, step.a, step.b)});
}

bool Translator::power(const Step& step) {
  if (!can_raise(step, step.a, step.b)) return false;
  const Ref base = value(step.pc->a, step.a);
  return finish(step, {raise(base, value(step.pc->b, step.b), step.b)});
}

bool Translator::can_raise(const Step& step, const Seen& base, const Seen& exponent) {
  if (!step.is_pure || !is_number(base) || !is_number(exponent)) return false;
  return !base.is(Type::Int) || !exponent.is(Type::Int) ||
         (exponent.as_int() == 2 && step.result.is(Type::Int));
}

Ref Translator::raise(Ref base, Ref exponent, const Seen& seen_exponent) {
  if (ir_.type_of(base) == Type::Int && ir_.type_of(exponent) == Type::Int) {
    ir_.guard(Condition::Equal, exponent, ir_.integer(2));
    return ir_.emit(Op::MultiplyChecked, Type::Int, base, base);
  }
  // A negative power of 0 is deprecated.
  const Ref left = as_float(base);
  const Ref right = as_float(exponent);
  if (seen_exponent.scalar().as_double() >= 0) {
    ir_.guard(Condition::LessOrEqual, ir_.number(0), right);
  } else {
    ir_.guard(Condition::NotEqual, left, ir_.number(0));
  }
  return call_helper(Helper::power, Type::Float, left, right);
}

// A Bool. Leaves if the value is NAN.
Ref Translator::truth(Ref value) {
  switch (ir_.type_of(value)) {
    case Type::Bool: return value;
    case Type::Int: return ir_.compare(Condition::NotEqual, value, ir_.integer(0));
    case Type::Float:
      ir_.guard(Condition::Equal, value, value);
      return ir_.compare(Condition::NotEqual, value, ir_.number(0));
    case Type::String: return call_helper(Helper::string_is_true, Type::Bool, value);
    case Type::Array: return truth(array_field(value, runtime::Array::kSizeOffset));
    default: return ir_.boolean(ir_.type_of(value) == Type::Object);
  }
}

bool Translator::comparison(const Step& step) {
  const Opcode opcode = step.pc->opcode;
  const Seen& a = step.a;
  const Seen& b = step.b;
  const bool is_strict = opcode == Opcode::Identical || opcode == Opcode::NotIdentical;
  const bool are_strings = a.is(Type::String) && b.is(Type::String);
  const bool are_numbers = is_number(a) && is_number(b);
  const bool has_null =
      (a.is(Type::Null) && !b.is(Type::String)) || (b.is(Type::Null) && !a.is(Type::String));
  const bool as_bools = (a.is(Type::Bool) || b.is(Type::Bool) || has_null) && has_quiet_truth(a) &&
                        has_quiet_truth(b);
  // Which of two objects is freed first shows in their numbers, so only one may be at stake.
  const auto may_free = [](Operand operand, const Seen& seen) {
    return operand.is(Operand::Kind::Temporary) && seen.slot > Type::String;
  };
  if (!a.is_defined() || !b.is_defined() || (may_free(step.pc->a, a) && may_free(step.pc->b, b))) {
    return false;
  }
  if (is_strict && a.is(Type::Array) && b.is(Type::Array)) return compare_with_empty(step);
  if (!is_strict && !are_strings && !are_numbers && !as_bools) return false;

  Ref left = value(step.pc->a, a);
  Ref right = value(step.pc->b, b);
  if (is_strict && a.type != b.type)
    return finish(step, {ir_.boolean(opcode == Opcode::NotIdentical)});
  if (are_strings && a.size == 1 && b.size == 1) {  // even digits are in the order of their bytes
    left = only_byte(left);
    right = only_byte(right);
  } else if (are_strings) {
    left = call_helper(is_strict ? Helper::strings_are_same : Helper::order_strings, Type::Int,
                       left, right);
    right = ir_.integer(is_strict ? 1 : 0);
  } else if (a.type != b.type) {
    left = are_numbers ? as_float(left) : truth(left);
    right = are_numbers ? as_float(right) : truth(right);
  }
  if (opcode != Opcode::Spaceship)
    return finish(step, {ir_.compare(condition_for(opcode), left, right)});

  // 1 - (a < b) - (a <= b), which also gives 1 for NAN.
  Ref order = ir_.integer(1);
  for (const Condition condition : {Condition::Less, Condition::LessOrEqual}) {
    order =
        ir_.emit(Op::Subtract, Type::Int, order, as_number(ir_.compare(condition, left, right)));
  }
  return finish(step, {order});
}

// `$array === []`
bool Translator::compare_with_empty(const Step& step) {
  if (!step.pc->b.is(Operand::Kind::Constant) || step.b.size != 0) return false;
  const Ref size = array_field(value(step.pc->a, step.a), runtime::Array::kSizeOffset);
  return finish(step, {ir_.compare(condition_for(step.pc->opcode), size, ir_.integer(0))});
}

bool Translator::conversion(const Step& step) {
  const Seen& seen = step.a;
  const auto operand = [&] { return value(step.pc->a, seen); };
  const bool is_scalar = seen.is_defined() && seen.type <= Type::Float;
  switch (step.pc->opcode) {
    case Opcode::CastBool: return has_quiet_truth(seen) && finish(step, {truth(operand())});
    case Opcode::Not: {
      if (!has_quiet_truth(seen)) return false;
      const Ref is_true = truth(operand());
      return finish(step, {ir_.emit(Op::Xor, Type::Bool, is_true, ir_.boolean(true))});
    }
    case Opcode::BitNot: {
      if (!seen.is(Type::Int)) return false;
      const Ref bits = operand();
      return finish(step, {ir_.emit(Op::Xor, Type::Int, bits, ir_.integer(-1))});
    }
    case Opcode::CastInt:
      if (seen.is(Type::String))
        return finish(step, {call_helper(Helper::string_to_int, Type::Int, operand())});
      if (!seen.is(Type::Float)) return is_scalar && finish(step, {as_number(operand())});
      return std::fabs(seen.scalar().as_float()) < 0x1p63 &&
             finish(step, {ir_.emit(Op::FloatToInt, Type::Int, operand())});
    case Opcode::CastFloat:
      if (seen.is(Type::String))
        return finish(step, {call_helper(Helper::string_to_float, Type::Float, operand())});
      return is_scalar && finish(step, {as_float(operand())});
    case Opcode::CastString:
      if (seen.is(Type::Int))
        return finish(step, {call_helper(Helper::spell, Type::String, operand()), true});
      return seen.is(Type::String) && finish(step, take(step.pc->a, operand()));
    case Opcode::CastArray:
      return seen.is(Type::Array) && finish(step, take(step.pc->a, operand()));
    default: return false;
  }
}

bool Translator::test_and_jump(const Step& step) {
  if (!has_quiet_truth(step.a)) return false;
  const Ref tested = value(step.pc->a, step.a);
  if (step.pc->opcode == Opcode::JumpIfSet) return finish(step, {});  // the type has decided it
  Ref jumps = truth(tested);
  if (step.pc->opcode == Opcode::JumpIfFalse) {
    jumps = ir_.emit(Op::Xor, Type::Bool, jumps, ir_.boolean(true));
  }
  finish(step, {});
  branch(step, jumps);
  return true;
}

}  // namespace offtrace::jit
