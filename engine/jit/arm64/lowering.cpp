// Which instructions each operation takes, and the ways out of a trace.
#include "engine/jit/arm64/lowering.h"

#include "engine/jit/layout.h"

namespace offtrace::jit::arm64 {

void Lowering::lower(const Ir& instruction) {
  using Inst = a64::Inst;
  switch (instruction.op) {
    case Op::Add:
    case Op::AddChecked: return add_or_subtract(instruction, /*adds=*/true);
    case Op::Subtract:
    case Op::SubtractChecked: return add_or_subtract(instruction, /*adds=*/false);
    case Op::And: return bitwise(instruction, Inst::kIdAnds);
    case Op::Or: return bitwise(instruction, Inst::kIdOrr);
    case Op::Xor: return bitwise(instruction, Inst::kIdEor);
    case Op::Multiply:
    case Op::MultiplyChecked: return multiply(instruction);
    case Op::Quotient:
    case Op::Remainder: return divide(instruction);
    case Op::ShiftLeft:
    case Op::ShiftRight: return shift(instruction);
    case Op::Minimum:
    case Op::Maximum: return extreme(instruction);
    case Op::FloatAdd: return float_arithmetic(instruction, Inst::kIdFadd_v);
    case Op::FloatSubtract: return float_arithmetic(instruction, Inst::kIdFsub_v);
    case Op::FloatMultiply: return float_arithmetic(instruction, Inst::kIdFmul_v);
    case Op::FloatDivide: return float_arithmetic(instruction, Inst::kIdFdiv_v);
    case Op::FloatAbsolute: return float_function(instruction, Inst::kIdFabs_v);
    case Op::SquareRoot: return float_function(instruction, Inst::kIdFsqrt_v);
    case Op::BoolToInt: return define(in_register(instruction.a, general_result()));
    case Op::IntToFloat: return int_to_float(instruction);
    case Op::FloatToInt: return float_to_int(instruction);
    case Op::Compare: return compare(instruction);
    case Op::Guard:
    case Op::Branch: return guard(instruction);
    case Op::Select: return select(instruction);

    case Op::CheckType:
    case Op::CheckUncounted: return check_type(instruction);
    case Op::Load:
    case Op::Load32:
    case Op::LoadByte: return load_memory(instruction);
    case Op::Store:
    case Op::StorePayload: return store_cell(instruction);
    case Op::Store32: return store_field(instruction);
    case Op::AddressOf:
    case Op::Offset: return offset(instruction);
    case Op::Retain: return change_count(cell(instruction, 4, layout::kCount), 1);
    case Op::Release: return release(instruction);
    case Op::ReleaseCell: return release_cell(instruction);
    case Op::Query:
    case Op::Call: return call(instruction);

    case Op::ChargeSteps: return charge_steps(instruction.immediate);
    case Op::CheckStack:
      add_constant(kScratch, kFrame, instruction.immediate * layout::kValueSize);
      as_.ldr(kBaseScratch, in_state(offsetof(NativeState, stack_limit)));
      as_.cmp(kScratch, kBaseScratch);
      return leave_if(CondCode::kHI);
    case Op::Link: return link(instruction);

    // TraceLowering has these.
    case Op::Start:
    case Op::Constant:
    case Op::Inherited:
    case Op::Loop:
    case Op::Phi:
    case Op::LoopBack:
    case Op::Exit: return;
  }
}

void Lowering::link(const Ir& instruction) {
  const auto* anchor = reinterpret_cast<const Anchor*>(ir_[instruction.a].immediate);
  if (instruction.immediate != 0)
    add_constant(kFrame, kFrame, instruction.immediate * layout::kValueSize);
  if (anchor->code == nullptr) as_.mov(a64::x0, anchor);
  as_.b(anchor->code != nullptr ? anchor->code : thunks_.leave_for_anchor);
  note_link(*anchor);
}

void Lowering::charge_steps(std::int64_t steps) {
  const a64::Mem steps_left = in_state(offsetof(NativeState, steps_left));
  as_.ldr(kScratch, steps_left);
  add_constant(kScratch, kScratch, -steps, /*sets_flags=*/true);
  as_.str(kScratch, steps_left);
  leave_if(CondCode::kMI);
}

void Lowering::leave() {
  as_.b(exit_stub());
  note_jump();
}

void Lowering::leave_if(CondCode condition) {
  as_.b(condition, exit_stub());
  note_jump();
}

void Lowering::leave_if_zero(a64::GpX reg, bool is_zero) {
  as_.emit(is_zero ? a64::Inst::kIdCbz : a64::Inst::kIdCbnz, reg, exit_stub());
  note_jump();
}

// A side trace takes over the first instruction too, for the branches that cannot reach it.
void Lowering::hand_back(ExitId id) {
  as_.movz(a64::w0, id.guard);
  note_jump();
  as_.movk(a64::w0, id.trace, 16);
  as_.b(thunks_.exit);
}

void Lowering::force_exit_sometimes() {
  const a64::Mem countdown = in_state(offsetof(NativeState, guards_until_forced_exit));
  as_.ldr(kScratch, countdown);
  as_.subs(kScratch, kScratch, 1);
  as_.mov(kSecondScratch, compilation_.settings.force_exit);
  as_.csel(kScratch, kScratch, kSecondScratch, CondCode::kGT);
  as_.str(kScratch, countdown);
  leave_if(CondCode::kLE);
}

void Lowering::rarely(CondCode condition, std::function<void()> emit) {
  TraceLowering::rarely([&](asmjit::Label away) { as_.b(condition, away); }, std::move(emit));
}

}  // namespace offtrace::jit::arm64
