// Arithmetic on ints and floats.
#include <bit>

#include "engine/jit/x64/lowering.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit::x64 {

void Lowering::two_operands(const Ir& instruction, x86::Inst::Id id) {
  Ref left = instruction.a;
  Ref right = instruction.b;
  if (instruction.has(kCommutes) && home() == where(right)) std::swap(left, right);
  x86::Gpq result = general_result(left == right ? Ref::None : right);
  if (overflows_in_place(instruction, left)) result = x86::gpq(where(left).index);
  load(result, left);
  as_.emit(id, result, any_form(right, x86::rcx));
  if (instruction.has(kGuard)) leave_if(CondCode::kO);
  define(result);
  // Nothing has overflowed, so the flags are as a test of the result would leave them. A product
  // sets only the overflow flag.
  if (id != x86::Inst::kIdImul) flags_after_ = current_;
}

// Programs keep hashes to 32 bits, which is only a move.
void Lowering::mask(const Ir& instruction) {
  if (!ir_[instruction.b].is_constant() || ir_[instruction.b].immediate != UINT32_MAX)
    return two_operands(instruction, x86::Inst::kIdAnd);
  // A processor takes no time for a move, unless it is from a register to itself.
  as_.mov(x86::eax, in_register(instruction.a, x86::rcx).r32());
  define(x86::rax);
}

void Lowering::multiply(const Ir& instruction) {
  if (!is_small_constant(instruction.b)) return two_operands(instruction, x86::Inst::kIdImul);
  const x86::Gpq result = general_result();
  as_.emit(x86::Inst::kIdImul, result, register_or_memory(instruction.a, x86::rcx),
           ir_[instruction.b].immediate);
  if (instruction.has(kGuard)) leave_if(CondCode::kO);
  define(result);
}

void Lowering::divide(const Ir& instruction) {
  if (is_small_constant(instruction.b) && ir_[instruction.b].immediate > 1) {
    return divide_by_constant(instruction, ir_[instruction.b].immediate);
  }
  load(x86::rax, instruction.a);
  as_.cqo();
  as_.emit(x86::Inst::kIdIdiv, register_or_memory(instruction.b, x86::rcx));
  define(instruction.op == Op::Quotient ? x86::rax : x86::rdx);
}

// Multiplies by a 65-bit reciprocal, whose top bit is the addition. That rounds down, so a negative
// dividend gets one more.
void Lowering::divide_by_constant(const Ir& instruction, std::int64_t divisor) {
  __extension__ using Wide = unsigned __int128;
  const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1))) - 1;
  const auto reciprocal = static_cast<std::int64_t>((Wide{1} << (64 + shift)) / divisor + 1);
  const x86::Gpq dividend = in_register(instruction.a, x86::rcx);
  as_.mov(x86::rax, reciprocal);
  as_.imul(dividend);
  as_.add(x86::rdx, dividend);
  as_.sar(x86::rdx, shift);
  as_.mov(x86::rax, dividend);
  as_.sar(x86::rax, 63);
  as_.sub(x86::rdx, x86::rax);
  if (instruction.op == Op::Quotient) return define(x86::rdx);
  const x86::Gpq result = general_result();
  as_.imul(x86::rdx, x86::rdx, divisor);
  if (result != dividend) as_.mov(result, dividend);
  as_.sub(result, x86::rdx);
  define(result);
  flags_after_ = current_;
}

void Lowering::shift(const Ir& instruction) {
  asmjit::Operand count = x86::cl;
  if (ir_[instruction.b].is_constant()) {
    count = asmjit::Imm(ir_[instruction.b].immediate & 63);
  } else {
    load(x86::rcx, instruction.b);
  }
  const x86::Gpq result = general_result();
  load(result, instruction.a);
  as_.emit(instruction.op == Op::ShiftLeft ? x86::Inst::kIdShl : x86::Inst::kIdSar, result, count);
  define(result);
}

void Lowering::extreme(const Ir& instruction) {
  const x86::Gpq other = in_register(instruction.b, x86::rcx);
  const x86::Gpq result = general_result(instruction.b);
  load(result, instruction.a);
  as_.cmp(result, other);
  as_.cmov(instruction.op == Op::Minimum ? CondCode::kG : CondCode::kL, result, other);
  define(result);
}

void Lowering::float_arithmetic(const Ir& instruction, x86::Inst::Id id) {
  const bool may_share =
      instruction.a == instruction.b ||
      (instruction.op == Op::FloatDivide && compilation_.has(Fault::ResultOverOperand));
  const x86::Xmm result = float_result(may_share ? Ref::None : instruction.b);
  load(result, instruction.a);
  as_.emit(id, result, float_operand(instruction.b));
  define(result);
  flags_after_ = flags_before_;
}

void Lowering::float_absolute(const Ir& instruction) {
  const x86::Xmm result = float_result();
  load(result, instruction.a);
  as_.movsd(kSecondFloatScratch, x86::qword_ptr(float_constant(INT64_MAX)));
  as_.andpd(result, kSecondFloatScratch);
  define(result);
}

void Lowering::square_root(const Ir& instruction) {
  const x86::Xmm result = float_result();
  load(result, instruction.a);
  as_.sqrtsd(result, result);
  define(result);
}

void Lowering::int_to_float(const Ir& instruction) {
  const x86::Xmm result = float_result();
  as_.xorps(result, result);  // or the conversion would wait for the register's old value
  as_.emit(x86::Inst::kIdCvtsi2sd, result, register_or_memory(instruction.a, x86::rax));
  define(result);
}

// What does not fit gives the least int, the only one that overflows when 1 is taken from it.
void Lowering::float_to_int(const Ir& instruction) {
  const x86::Gpq result = general_result();
  as_.emit(x86::Inst::kIdCvttsd2si, result, float_operand(instruction.a));
  if (!compilation_.has(Fault::CastRange)) {
    as_.cmp(result, 1);
    leave_if(CondCode::kO);
  }
  define(result);
}

}  // namespace offtrace::jit::x64
