// Fetching operands, placing results, and moves. Nothing here changes the flags unless it says so.
#include "engine/jit/arm64/lowering.h"

namespace offtrace::jit::arm64 {
namespace {

using Kind = Location::Kind;

Location location_of(const a64::Reg& reg) {
  return {reg.isVec() ? Kind::Float : Kind::General, static_cast<std::uint16_t>(reg.id())};
}

// An addition takes twelve bits, as they are or shifted by twelve.
bool fits_addition(std::uint64_t constant) {
  constexpr std::uint64_t kBits = 0xFFF;
  return (constant & ~kBits) == 0 || (constant & ~(kBits << 12)) == 0;
}

}  // namespace

bool Lowering::is_zero(Ref operand) const {
  return ir_[operand].is_constant() && ir_[operand].immediate == 0;
}

a64::GpX Lowering::in_register(Ref operand, a64::GpX scratch) {
  if (where(operand).is_register()) return a64::x(where(operand).index);
  load(scratch, operand);
  return scratch;
}

a64::VecD Lowering::in_register(Ref operand, a64::VecD scratch) {
  if (where(operand).is_register()) return a64::d(where(operand).index);
  load(scratch, operand);
  return scratch;
}

void Lowering::load(a64::GpX to, Ref operand) {
  move({location_of(to), where(operand), operand});
}

void Lowering::load(a64::VecD to, Ref operand) {
  move({location_of(to), where(operand), operand});
}

a64::GpX Lowering::general_result() const {
  return home().is_register() ? a64::x(home().index) : kScratch;
}

a64::VecD Lowering::float_result() const {
  return home().is_register() ? a64::d(home().index) : kFloatScratch;
}

void Lowering::define(const a64::Reg& computed) {
  define(location_of(computed));
}

void Lowering::move(const Move& move) {
  const Location to = move.to;
  const Location from = move.from;
  const std::int64_t bits = ir_[move.value].immediate;
  if (to == from) return;
  if (to.kind == Kind::General) {
    const a64::GpX reg = a64::x(to.index);
    if (from.kind == Kind::General) as_.mov(reg, a64::x(from.index));
    if (from.kind == Kind::Float) as_.fmov(reg, a64::d(from.index));
    if (from.is_spill()) as_.ldr(reg, memory_of(from));
    if (from.is_constant()) as_.mov(reg, bits);
  } else if (to.kind == Kind::Float) {
    const a64::VecD reg = a64::d(to.index);
    if (from.kind == Kind::General) as_.fmov(reg, a64::x(from.index));
    if (from.kind == Kind::Float) as_.fmov(reg, a64::d(from.index));
    if (!from.is_register())
      as_.ldr(reg, from.is_spill() ? memory_of(from) : a64::ptr(float_constant(bits)));
  } else if (from.kind == Kind::General) {
    as_.str(a64::x(from.index), memory_of(to));
  } else if (from.kind == Kind::Float) {
    as_.str(a64::d(from.index), memory_of(to));
  } else {
    this->move({location_of(kSecondScratch), from, move.value});
    as_.str(kSecondScratch, memory_of(to));
  }
}

std::pair<Location, Location> Lowering::registers_for_moves() const {
  return {location_of(kScratch), location_of(kSecondScratch)};
}

// To subtract the negation overflows just when the addition would.
void Lowering::add_constant(a64::GpX to, a64::GpX from, std::int64_t constant, bool sets_flags) {
  using Inst = a64::Inst;
  const auto bits = static_cast<std::uint64_t>(constant);
  const Inst::Id add = sets_flags ? Inst::kIdAdds : Inst::kIdAdd;
  if (fits_addition(bits)) {
    as_.emit(add, to, from, bits);
  } else if (fits_addition(-bits)) {
    as_.emit(sets_flags ? Inst::kIdSubs : Inst::kIdSub, to, from, -bits);
  } else {
    as_.mov(kWideOffset, constant);
    as_.emit(add, to, from, kWideOffset);
  }
}

void Lowering::compare_with_constant(a64::GpX reg, std::int64_t constant) {
  const auto bits = static_cast<std::uint64_t>(constant);
  if (fits_addition(bits)) {
    as_.cmp(reg, bits);
  } else if (fits_addition(-bits)) {
    as_.cmn(reg, -bits);
  } else {
    as_.mov(kWideOffset, constant);
    as_.cmp(reg, kWideOffset);
  }
}

// An access has room for nine signed bits of offset, or for twelve that count in its own size. The
// result has to be used before the next is made.
a64::Mem Lowering::address(const Place& place, std::uint32_t size) {
  const auto& [base, offset] = place;
  if (asmjit::Support::isInt9(offset) ||
      (offset % size == 0 && asmjit::Support::isUInt12(offset / size)))
    return a64::ptr(base, static_cast<std::int32_t>(offset));
  as_.mov(kWideOffset, offset);
  return a64::ptr(base, kWideOffset);
}

}  // namespace offtrace::jit::arm64
