// The order of a trace's code, and the ways out of it.
#include "engine/jit/x64/lowering.h"

#include "engine/jit/dump.h"
#include "engine/jit/layout.h"

namespace offtrace::jit::x64 {
namespace {

namespace Inst = x86::Inst;

// Whether the guard's exit is right even when its check would have passed.
bool can_always_leave(const Ir& instruction) {
  return instruction.has(kGuard) && instruction.has(kShared);
}

}  // namespace

void Lowering::run() {
  ir_.for_each([&](Ref ref, const Ir& instruction) {
    if (instruction.is_constant()) return;
    if (as_.hasLogger()) as_.commentf("; %s", describe(ir_, ref).c_str());
    current_ = ref;
    flags_before_ = std::exchange(flags_after_, Ref::None);
    if (compilation_.settings.force_exit != 0 && can_always_leave(instruction))
      force_exit_sometimes();
    lower(instruction);
  });

  for (const std::function<void()>& emit : rare_paths_) emit();
  for (const Stub& stub : stubs_) {
    as_.bind(stub.label);
    const ExitId id{static_cast<std::uint16_t>(stub.guard), trace_.number};
    as_.mov(x86::eax, std::bit_cast<std::uint32_t>(id));
    as_.jmp(thunks_.exit);
  }
  if (!float_constants_.empty()) as_.align(asmjit::AlignMode::kData, sizeof(double));
  for (const FloatConstant& constant : float_constants_) {
    as_.bind(constant.label);
    as_.embedInt64(constant.bits);
  }
}

void Lowering::lower(const Ir& instruction) {
  switch (instruction.op) {
    case Op::Start: return move_all(trace_.allocation.at_start);
    case Op::Constant: return;
    case Op::Inherited:
    case Op::Phi: return define(home());
    case Op::Loop:
      move_all(trace_.allocation.at_loop);
      as_.align(asmjit::AlignMode::kCode, 16);
      as_.bind(loop_ = as_.newLabel());
      return;

    case Op::Add:
    case Op::AddChecked: return two_operands(instruction, Inst::kIdAdd);
    case Op::Subtract:
    case Op::SubtractChecked: return two_operands(instruction, Inst::kIdSub);
    case Op::And: return two_operands(instruction, Inst::kIdAnd);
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

    case Op::CheckType:
    case Op::CheckUncounted: return check_type(instruction);
    case Op::Load:
    case Op::Load32:
    case Op::LoadByte: return load_memory(instruction);
    case Op::Store:
    case Op::StorePayload: return store_cell(instruction);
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
    case Op::LoopBack:
      move_all(trace_.allocation.at_loop_back);
      as_.jmp(loop_);
      return;
    case Op::Link: return link(instruction);
    case Op::Exit: return leave();
  }
}

void Lowering::link(const Ir& instruction) {
  const auto* anchor = reinterpret_cast<const Anchor*>(ir_[instruction.a].immediate);
  if (instruction.immediate != 0) as_.add(kFrame, instruction.immediate * layout::kValueSize);
  if (anchor->has_trace) {
    as_.jmp(anchor->code);
    return;
  }
  as_.mov(x86::rax, anchor);
  as_.jmp(x86::qword_ptr(x86::rax, offsetof(Anchor, code)));
}

asmjit::Label Lowering::exit_stub() {
  if (stubs_.empty() || stubs_.back().guard != current_)
    stubs_.push_back({current_, as_.newLabel()});
  return stubs_.back().label;
}

// Both take the long form, which has room for the distance to a side trace.
void Lowering::leave() {
  const asmjit::Label stub = exit_stub();
  as_.long_().jmp(stub);
  trace_.jumps.push_back({current_, start_ + as_.offset()});
}

void Lowering::leave_if(CondCode condition) {
  const asmjit::Label stub = exit_stub();
  as_.long_().j(condition, stub);
  trace_.jumps.push_back({current_, start_ + as_.offset()});
}

void Lowering::force_exit_sometimes() {
  const x86::Mem countdown = in_state(offsetof(NativeState, guards_until_forced_exit));
  const asmjit::Label stay = as_.newLabel();
  as_.sub(countdown, 1);
  as_.short_().jg(stay);
  as_.mov(countdown, compilation_.settings.force_exit);
  leave();
  as_.bind(stay);
  flags_before_ = Ref::None;
}

void Lowering::rarely(CondCode condition, std::function<void()> emit) {
  const asmjit::Label away = as_.newLabel();
  const asmjit::Label back = as_.newLabel();
  as_.j(condition, away);
  as_.bind(back);
  rare_paths_.emplace_back([this, away, back, emit = std::move(emit)] {
    as_.bind(away);
    emit();
    as_.jmp(back);
  });
}

}  // namespace offtrace::jit::x64
