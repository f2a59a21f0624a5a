// Which instructions each operation takes, and the ways out of a trace.
#include "engine/jit/x64/lowering.h"

#include "engine/jit/layout.h"

namespace offtrace::jit::x64 {

void Lowering::lower(const Ir& instruction) {
  namespace Inst = x86::Inst;
  switch (instruction.op) {
    case Op::Add:
    case Op::AddChecked: return two_operands(instruction, Inst::kIdAdd);
    case Op::Subtract:
    case Op::SubtractChecked: return two_operands(instruction, Inst::kIdSub);
    case Op::And: return mask(instruction);
    case Op::Or: return two_operands(instruction, Inst::kIdOr);
    case Op::Xor: return two_operands(instruction, Inst::kIdXor);
    case Op::Multiply:
    case Op::MultiplyChecked: return multiply(instruction);
    case Op::Quotient:
    case Op::Remainder: return divide(instruction);
    case Op::ShiftLeft:
    case Op::ShiftRight: return shift(instruction);
    case Op::Minimum:
    case Op::Maximum: return extreme(instruction);
    case Op::FloatAdd: return float_arithmetic(instruction, Inst::kIdAddsd);
    case Op::FloatSubtract: return float_arithmetic(instruction, Inst::kIdSubsd);
    case Op::FloatMultiply: return float_arithmetic(instruction, Inst::kIdMulsd);
    case Op::FloatDivide: return float_arithmetic(instruction, Inst::kIdDivsd);
    case Op::FloatAbsolute: return float_absolute(instruction);
    case Op::SquareRoot: return square_root(instruction);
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
    case Op::Retain: return retain(instruction);
    case Op::Release: return release(instruction);
    case Op::ReleaseCell: return release_cell(instruction);
    case Op::Query:
    case Op::Call: return call(instruction);

    case Op::ChargeSteps:
      as_.sub(in_state(offsetof(NativeState, steps_left)), instruction.immediate);
      return leave_if(CondCode::kS);
    case Op::CheckStack:
      as_.lea(x86::rax, x86::ptr(kFrame, instruction.immediate * layout::kValueSize));
      as_.cmp(x86::rax, in_state(offsetof(NativeState, stack_limit)));
      return leave_if(CondCode::kA);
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
  if (instruction.immediate != 0) as_.add(kFrame, instruction.immediate * layout::kValueSize);
  if (anchor->code == nullptr) as_.mov(x86::rax, anchor);
  as_.long_().jmp(anchor->code != nullptr ? anchor->code : thunks_.leave_for_anchor);
  note_link(*anchor);
}

// Both take the long form, which has room for the distance to a side trace.
void Lowering::leave() {
  const asmjit::Label stub = exit_stub();
  as_.long_().jmp(stub);
  note_jump();
}

void Lowering::leave_if(CondCode condition) {
  const asmjit::Label stub = exit_stub();
  as_.long_().j(condition, stub);
  note_jump();
}

void Lowering::hand_back(ExitId id) {
  as_.mov(x86::eax, std::bit_cast<std::uint32_t>(id));
  as_.jmp(thunks_.exit);
}

void Lowering::force_exit_sometimes() {
  const x86::Mem countdown = in_state(offsetof(NativeState, guards_until_forced_exit));
  const asmjit::Label stay = as_.newLabel();
  as_.sub(countdown, 1);
  as_.short_().jg(stay);
  as_.mov(countdown, compilation_.settings.force_exit);
  leave();
  as_.bind(stay);
}

void Lowering::rarely(CondCode condition, std::function<void()> emit) {
  TraceLowering::rarely([&](asmjit::Label away) { as_.j(condition, away); }, std::move(emit));
}

}  // namespace offtrace::jit::x64
