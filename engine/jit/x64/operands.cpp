// Fetching operands, placing results, and moves. Nothing here changes the flags.
#include "engine/jit/x64/lowering.h"

namespace offtrace::jit::x64 {
namespace {

using Kind = Location::Kind;

Location location_of(const x86::Reg& reg) {
  return {reg.isXmm() ? Kind::Float : Kind::General, static_cast<std::uint16_t>(reg.id())};
}

}  // namespace

bool Lowering::is_small_constant(Ref operand) const {
  return ir_[operand].is_constant() && asmjit::Support::isInt32(ir_[operand].immediate);
}

x86::Gpq Lowering::in_register(Ref operand, x86::Gpq scratch) {
  if (where(operand).is_register()) return x86::gpq(where(operand).index);
  load(scratch, operand);
  return scratch;
}

asmjit::Operand Lowering::register_or_memory(Ref operand, x86::Gpq scratch) {
  if (where(operand).is_spill()) return memory_of(where(operand));
  return in_register(operand, scratch);
}

asmjit::Operand Lowering::any_form(Ref operand, x86::Gpq scratch) {
  if (ir_[operand].is_constant() && asmjit::Support::isInt32(bits_of(operand)))
    return asmjit::Imm(bits_of(operand));
  return register_or_memory(operand, scratch);
}

x86::Xmm Lowering::in_register(Ref operand, x86::Xmm scratch) {
  if (where(operand).is_register()) return x86::xmm(where(operand).index);
  load(scratch, operand);
  return scratch;
}

asmjit::Operand Lowering::float_operand(Ref operand) {
  const Location location = where(operand);
  if (location.is_register()) return x86::xmm(location.index);
  return location.is_spill() ? memory_of(location)
                             : x86::qword_ptr(float_constant(ir_[operand].immediate));
}

void Lowering::load(x86::Gpq to, Ref operand) {
  move({location_of(to), where(operand), operand});
}

void Lowering::load(x86::Xmm to, Ref operand) {
  move({location_of(to), where(operand), operand});
}

x86::Gpq Lowering::general_result(Ref needed_later) const {
  return home().is_register() && home() != where(needed_later) ? x86::gpq(home().index) : x86::rax;
}

x86::Xmm Lowering::float_result(Ref needed_later) const {
  return home().is_register() && home() != where(needed_later) ? x86::xmm(home().index)
                                                               : kFloatScratch;
}

void Lowering::define(const x86::Reg& computed) {
  define(location_of(computed));
}

void Lowering::move(const Move& move) {
  const Location to = move.to;
  const Location from = move.from;
  const std::int64_t bits = ir_[move.value].immediate;
  if (to == from) return;
  if (to.kind == Kind::General) {
    const x86::Gpq reg = x86::gpq(to.index);
    if (from.kind == Kind::General) as_.mov(reg, x86::gpq(from.index));
    if (from.kind == Kind::Float) as_.movq(reg, x86::xmm(from.index));
    if (from.is_spill()) as_.mov(reg, memory_of(from));
    if (from.is_constant()) as_.mov(reg, bits);
  } else if (to.kind == Kind::Float) {
    const x86::Xmm reg = x86::xmm(to.index);
    if (from.kind == Kind::General) as_.movq(reg, x86::gpq(from.index));
    if (from.kind == Kind::Float) as_.movaps(reg, x86::xmm(from.index));
    if (!from.is_register())
      as_.movsd(reg, from.is_spill() ? memory_of(from) : x86::qword_ptr(float_constant(bits)));
  } else if (from.kind == Kind::General) {
    as_.mov(memory_of(to), x86::gpq(from.index));
  } else if (from.kind == Kind::Float) {
    as_.movsd(memory_of(to), x86::xmm(from.index));
  } else {
    this->move({location_of(x86::rcx), from, move.value});
    as_.mov(memory_of(to), x86::rcx);
  }
}

std::pair<Location, Location> Lowering::registers_for_moves() const {
  return {location_of(x86::rax), location_of(x86::rcx)};
}

}  // namespace offtrace::jit::x64
