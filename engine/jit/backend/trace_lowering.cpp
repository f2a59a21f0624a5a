#include "engine/jit/backend/trace_lowering.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "engine/jit/dump.h"
#include "engine/jit/native_state.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

// Whether the guard's exit is right even when its check would have passed.
bool can_always_leave(const Ir& instruction) {
  return instruction.has(kGuard) && instruction.has(kShared);
}

bool is_simple_arithmetic(Op op) {
  return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Add || op == Op::Subtract ||
         op == Op::AddChecked || op == Op::SubtractChecked;
}

}  // namespace

std::int32_t offset_of(Location location) {
  std::size_t first = offsetof(NativeState, spills);
  if (location.kind == Location::Kind::General) first = offsetof(NativeState, general);
  if (location.kind == Location::Kind::Float) first = offsetof(NativeState, floats);
  return static_cast<std::int32_t>(first + location.index * sizeof(std::uint64_t));
}

void TraceLowering::run() {
  ir_.for_each([&](Ref ref, const Ir& instruction) {
    if (instruction.is_constant()) return;
    if (any_as_.hasLogger()) any_as_.commentf("; %s", describe(ir_, ref).c_str());
    current_ = ref;
    flags_before_ = std::exchange(flags_after_, Ref::None);
    if (compilation_.settings.force_exit != 0 && can_always_leave(instruction)) {
      force_exit_sometimes();
      flags_before_ = Ref::None;
    }
    emit(instruction);
  });

  for (const std::function<void()>& path : rare_paths_) path();
  for (const Stub& stub : stubs_) {
    any_as_.bind(stub.label);
    current_ = stub.guard;
    hand_back({static_cast<std::uint16_t>(stub.guard), trace_.number});
  }
  if (!float_constants_.empty()) any_as_.align(asmjit::AlignMode::kData, sizeof(double));
  for (const FloatConstant& constant : float_constants_) {
    any_as_.bind(constant.label);
    any_as_.embedInt64(constant.bits);
  }
}

void TraceLowering::emit(const Ir& instruction) {
  switch (instruction.op) {
    case Op::Start: return move_all(trace_.allocation.at_start);
    case Op::Inherited:
    case Op::Phi: return define(home());
    case Op::Loop:
      move_all(trace_.allocation.at_loop);
      any_as_.align(asmjit::AlignMode::kCode, 16);
      any_as_.bind(loop_ = any_as_.newLabel());
      return;
    case Op::LoopBack: move_all(trace_.allocation.at_loop_back); return jump(loop_);
    case Op::Exit: return leave();
    default: return lower(instruction);
  }
}

void TraceLowering::move_all(const ParallelMove& moves) {
  const auto [free, between_slots] = registers_for_moves();
  const Location spare = compilation_.has(Fault::SwapThroughScratch) ? between_slots : free;
  for (const Move& each : sequence(compilation_, moves, spare)) move(each);
}

void TraceLowering::define(Location computed) {
  const Interval& interval = trace_.allocation[current_];
  if (interval.reg.is_register()) move({interval.reg, computed});
  if (interval.spill.is_spill()) move({interval.spill, computed});
}

asmjit::Label TraceLowering::float_constant(std::int64_t bits) {
  auto found = std::ranges::find(float_constants_, bits, &FloatConstant::bits);
  if (found == float_constants_.end())
    found = float_constants_.insert(found, {bits, any_as_.newLabel()});
  return found->label;
}

asmjit::Label TraceLowering::exit_stub() {
  if (stubs_.empty() || stubs_.back().guard != current_)
    stubs_.push_back({current_, any_as_.newLabel()});
  return stubs_.back().label;
}

void TraceLowering::note_jump() {
  trace_.jumps.push_back({current_, next_address(any_as_)});
}

void TraceLowering::note_link(const Anchor& anchor) {
  trace_.link = &anchor;
  trace_.link_end = next_address(any_as_);
}

void TraceLowering::rarely(const std::function<void(asmjit::Label)>& enter,
                           std::function<void()> emit) {
  const asmjit::Label away = any_as_.newLabel();
  const asmjit::Label back = any_as_.newLabel();
  enter(away);
  any_as_.bind(back);
  rare_paths_.emplace_back([this, away, back, emit = std::move(emit)] {
    any_as_.bind(away);
    emit();
    jump(back);
  });
}

bool TraceLowering::flags_describe(Ref value) const {
  const Ir& test = ir_[current_];
  return flags_before_ == value || (compilation_.has(Fault::StaleFlags) && test.op == Op::Branch &&
                                    is_equality(test.condition) &&
                                    is_simple_arithmetic(ir_[value].op) && ir_[value].was_shared);
}

bool TraceLowering::overflows_in_place(const Ir& instruction, Ref left) const {
  return compilation_.has(Fault::OverflowInPlace) && instruction.op == Op::SubtractChecked &&
         where(left).is_register() && trace_.allocation[left].end == result_position(current_);
}

bool TraceLowering::ignores_unordered(const Ir& test) const {
  return compilation_.has(Fault::UnorderedEqual) && test.op == Op::Branch && test.a != test.b &&
         is_equality(test.condition);
}

bool TraceLowering::clears_flags(Ref selected) const {
  return compilation_.has(Fault::ZeroBeforeSelect) && ir_[selected].is_constant() &&
         ir_[selected].immediate == 0;
}

std::int64_t TraceLowering::bits_of(Ref constant) const {
  const std::int64_t bits = ir_[constant].immediate;
  const bool seems_short = compilation_.has(Fault::WideConstant) && ir_[current_].op == Op::Or &&
                           std::in_range<std::uint32_t>(bits);
  return seems_short ? static_cast<std::int32_t>(bits) : bits;
}

}  // namespace offtrace::jit
