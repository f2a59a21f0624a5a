// Comparisons, as values and as guards.
#include "engine/jit/arm64/lowering.h"

namespace offtrace::jit::arm64 {
namespace {

a64::CondCode code_for_ints(Condition condition, bool is_swapped) {
  using enum a64::CondCode;
  switch (condition) {
    case Condition::Equal: return kEQ;
    case Condition::NotEqual: return kNE;
    case Condition::Less: return is_swapped ? kGT : kLT;
    case Condition::LessOrEqual: return is_swapped ? kGE : kLE;
    default: return is_swapped ? kHI : kLO;
  }
}

}  // namespace

// Both give the code for "the condition holds".
a64::CondCode Lowering::compare_ints(const Ir& test) {
  const bool is_swapped = ir_[test.a].is_constant();
  const Ref left = is_swapped ? test.b : test.a;
  const Ref right = is_swapped ? test.a : test.b;
  const CondCode holds = code_for_ints(test.condition, is_swapped);
  // An operation leaves the carry flag as it likes, and Below would look at that.
  if (is_zero(right) && test.condition != Condition::Below && flags_describe(left)) return holds;
  const a64::GpX first = in_register(left, kScratch);
  if (ir_[right].is_constant()) {
    compare_with_constant(first, ir_[right].immediate);
  } else {
    as_.cmp(first, in_register(right, kSecondScratch));
  }
  return holds;
}

// NAN sets the carry and the overflow flag alone. That would pass for LT and LE, but not for these.
a64::CondCode Lowering::compare_floats(const Ir& test) {
  const a64::VecD left = in_register(test.a, kFloatScratch);
  as_.fcmp(left, in_register(test.b, kSecondFloatScratch));
  constexpr int kFlagsForEqual = 4;
  if (ignores_unordered(test)) {
    as_.cset(kScratch, CondCode::kNE);
    as_.ccmp(kScratch, 0, kFlagsForEqual, CondCode::kVC);
  }
  if (is_equality(test.condition)) return code_for_ints(test.condition, false);
  return test.condition == Condition::Less ? CondCode::kMI : CondCode::kLS;
}

void Lowering::compare(const Ir& test) {
  const CondCode holds =
      ir_[test.a].type == Type::Float ? compare_floats(test) : compare_ints(test);
  as_.cset(general_result(), holds);
  define(general_result());
}

void Lowering::guard(const Ir& test) {
  const bool of_floats = ir_[test.a].type == Type::Float;
  // One instruction both compares with zero and branches.
  if (!of_floats && is_equality(test.condition) && is_zero(test.b) && !flags_describe(test.a)) {
    return leave_if_zero(in_register(test.a, kScratch),
                         (test.condition == Condition::Equal) != test.expected);
  }
  const CondCode holds = of_floats ? compare_floats(test) : compare_ints(test);
  leave_if(test.expected ? a64::negateCond(holds) : holds);
}

void Lowering::select(const Ir& instruction) {
  const bool of_floats = ir_[instruction.a].type == Type::Float;
  const CondCode holds = of_floats ? compare_floats(instruction) : compare_ints(instruction);
  const Ref chosen = instruction.expected ? instruction.c : instruction.d;
  const Ref other = instruction.expected ? instruction.d : instruction.c;
  if (instruction.type == Type::Float) {
    const a64::VecD first = in_register(chosen, kFloatScratch);
    as_.fcsel(float_result(), first, in_register(other, kSecondFloatScratch), holds);
    return define(float_result());
  }
  const a64::GpX first = in_register(chosen, kScratch);
  if (clears_flags(other)) as_.subs(kSecondScratch, first, first);
  as_.csel(general_result(), first, in_register(other, kSecondScratch), holds);
  define(general_result());
}

}  // namespace offtrace::jit::arm64
