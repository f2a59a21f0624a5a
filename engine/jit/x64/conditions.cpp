// Comparisons, as values and as guards.
#include "engine/jit/x64/lowering.h"

namespace offtrace::jit::x64 {
namespace {

x86::CondCode code_for_ints(Condition condition) {
  switch (condition) {
    case Condition::Equal: return x86::CondCode::kE;
    case Condition::NotEqual: return x86::CondCode::kNE;
    case Condition::Less: return x86::CondCode::kL;
    case Condition::LessOrEqual: return x86::CondCode::kLE;
    default: return x86::CondCode::kB;
  }
}

}  // namespace

// Both give the code for "the condition holds".
x86::CondCode Lowering::compare_ints(const Ir& test) {
  Ref left = test.a;
  Ref right = test.b;
  CondCode holds = code_for_ints(test.condition);
  if (ir_[left].is_constant()) {
    std::swap(left, right);
    holds = x86::reverseCond(holds);
  }
  const bool is_with_zero = ir_[right].is_constant() && ir_[right].immediate == 0;
  // An operation leaves the carry flag as it likes, and Below would look at that.
  if (is_with_zero && test.condition != Condition::Below && flags_describe(left)) return holds;
  if (is_with_zero && where(left).is_register()) {
    const x86::Gpq reg = x86::gpq(where(left).index);
    as_.test(reg, reg);
    return holds;
  }
  const asmjit::Operand second = any_form(right, x86::rcx);
  const asmjit::Operand first =
      second.isMem() ? in_register(left, x86::rax) : register_or_memory(left, x86::rax);
  as_.emit(x86::Inst::kIdCmp, first, second);
  return holds;
}

// NAN sets the flags for "below", "equal" and "parity" at once. Asking whether b is above a is
// therefore false for it, as it should be; equality has to look at the parity as well.
x86::CondCode Lowering::compare_floats(const Ir& test) {
  const x86::Xmm right = in_register(test.b, kFloatScratch);
  as_.emit(x86::Inst::kIdUcomisd, right, float_operand(test.a));
  if (is_equality(test.condition)) return code_for_ints(test.condition);
  return test.condition == Condition::Less ? CondCode::kA : CondCode::kAE;
}

void Lowering::compare(const Ir& test) {
  const bool of_floats = ir_[test.a].type == Type::Float;
  as_.set(of_floats ? compare_floats(test) : compare_ints(test), x86::al);
  if (of_floats && test.condition == Condition::Equal) {
    as_.setnp(x86::cl);
    as_.and_(x86::al, x86::cl);
  } else if (of_floats && test.condition == Condition::NotEqual) {
    as_.setp(x86::cl);
    as_.or_(x86::al, x86::cl);
  }
  const x86::Gpq result = general_result();
  as_.movzx(result.r32(), x86::al);
  define(result);
}

void Lowering::guard(const Ir& test) {
  const bool of_floats = ir_[test.a].type == Type::Float;
  const CondCode holds = of_floats ? compare_floats(test) : compare_ints(test);
  const CondCode fails = test.expected ? x86::negateCond(holds) : holds;
  const bool needs_parity = of_floats && is_equality(test.condition) && !ignores_unordered(test);
  if (!needs_parity) return leave_if(fails);
  if (fails == CondCode::kNE) {
    leave_if(CondCode::kP);
    return leave_if(fails);
  }
  const asmjit::Label unordered = as_.newLabel();
  as_.short_().jp(unordered);
  leave_if(fails);
  as_.bind(unordered);
}

void Lowering::select(const Ir& instruction) {
  const bool of_floats = ir_[instruction.a].type == Type::Float;
  CondCode holds = of_floats ? compare_floats(instruction) : compare_ints(instruction);
  Ref chosen = instruction.c;
  Ref other = instruction.d;
  if (!instruction.expected) std::swap(chosen, other);
  if (home() == where(chosen)) {
    std::swap(chosen, other);
    holds = x86::negateCond(holds);
  }
  if (instruction.type != Type::Float) {
    const x86::Gpq result = general_result();
    load(result, other);
    if (clears_flags(other)) as_.xor_(result, result);
    as_.emit(x86::Inst::cmovccFromCond(holds), result, register_or_memory(chosen, x86::rcx));
    return define(result);
  }
  // Floats have no conditional move.
  const asmjit::Label done = as_.newLabel();
  load(float_result(), other);
  as_.short_().j(x86::negateCond(holds), done);
  load(float_result(), chosen);
  as_.bind(done);
  define(float_result());
}

}  // namespace offtrace::jit::x64
