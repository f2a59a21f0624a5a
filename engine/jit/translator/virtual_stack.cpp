#include "engine/jit/translator/virtual_stack.h"

#include <algorithm>

#include "engine/bytecode/flow.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

// Whether the next instruction in the code that names the slot just overwrites it.
bool next_mention_overwrites(const InlinedFrame& frame, bytecode::Slot slot) {
  const bytecode::Function& function = *frame.function;
  for (const bytecode::Instruction* pc = frame.pc; pc <= &function.code.back(); ++pc) {
    if (uses_slot(*pc, slot)) return false;
    if (defines_slot(*pc, slot)) return true;
  }
  return false;
}

// Where the slot is among the entries, or would be.
template <typename Entries>
auto place_of(Entries& entries, int slot) {
  return std::partition_point(entries.begin(), entries.end(),
                              [&](const auto& each) { return each.first < slot; });
}

}  // namespace

VirtualStack::VirtualStack(Compilation& compilation, Builder& builder,
                           std::vector<InlinedFrame> frames, std::uint32_t steps)
    : compilation_(compilation), builder_(builder), frames_(std::move(frames)), steps_(steps) {}

void VirtualStack::resume_at(const bytecode::Instruction* pc) {
  if (std::exchange(frames_.back().pc, pc) != pc) snapshot_.reset();
}

void VirtualStack::push_frame(InlinedFrame frame) {
  frames_.push_back(frame);
  snapshot_.reset();
}

void VirtualStack::pop_frame(InlinedFrame caller) {
  for (auto each = place_of(entries_, top().base); each != entries_.end(); ++each)
    forget(each->first);
  frames_.pop_back();
  if (frames_.empty()) frames_.push_back(caller);
  snapshot_.reset();
}

void VirtualStack::count_step() {
  ++steps_;
  snapshot_.reset();
}

void VirtualStack::charge_steps() {
  if (steps_ == 0) return;
  snapshot_.reset();
  builder_.emit({.op = Op::ChargeSteps, .immediate = std::exchange(steps_, 0)});
}

VirtualStack::Entry VirtualStack::find(const Entries& entries, int slot) {
  const auto place = place_of(entries, slot);
  return place != entries.end() && place->first == slot ? place->second : Entry();
}

VirtualStack::Entry VirtualStack::at(int slot) const {
  return find(entries_, slot);
}

VirtualStack::Entry& VirtualStack::entry(int slot) {
  auto place = place_of(entries_, slot);
  if (place == entries_.end() || place->first != slot) place = entries_.insert(place, {slot, {}});
  return place->second;
}

void VirtualStack::set(int slot, State state, Ref value) {
  entry(slot) = {state, value, true};
  snapshot_.reset();
}

bool VirtualStack::owns(int slot) const {
  const Entry known = at(slot);
  return known.state == State::Stored && is_counted(builder_.type_of(known.value));
}

Ref VirtualStack::load(int slot, Type type) {
  if (at(slot).value == Ref::None) {
    const Ref value = builder_.load(Cell::of_slot(slot), type);
    entry(slot) = {State::Stored, value, at(slot).has_changed};
  }
  if (builder_.type_of(at(slot).value) != type) throw Abort{"a slot changes its type in the loop"};
  return at(slot).value;
}

void VirtualStack::check_uncounted(int slot) {
  builder_.check_uncounted(Cell::of_slot(slot));
  entry(slot).state = State::Uncounted;
}

void VirtualStack::defer(int slot, Ref value) {
  set(slot, State::Deferred, value);
}

void VirtualStack::store(int slot, Ref value) {
  builder_.store(Cell::of_slot(slot), value);
  set(slot, State::Stored, value);
}

void VirtualStack::vacate(int slot) {
  if (owns(slot)) builder_.store(Cell::of_slot(slot), builder_.constant(Type::Undefined, 0));
  set(slot, State::Uncounted);
}

void VirtualStack::flush(int slot) {
  const Entry known = at(slot);
  if (known.state != State::Deferred) return;
  if (is_counted(builder_.type_of(known.value))) {
    builder_.emit({.op = Op::Retain, .a = known.value, .writes = kCounts});
  }
  store(slot, known.value);
}

bool VirtualStack::is_borrowed(const Entry& entry) const {
  return entry.state == State::Deferred && is_counted(builder_.type_of(entry.value));
}

void VirtualStack::own_borrowed(std::optional<Type> only) {
  for (const auto& [slot, known] : entries_) {
    if (!is_borrowed(known)) continue;
    // Constants and one-byte strings have an owner for as long as the program runs.
    const Ir& source = builder_[known.value];
    const bool lasts = source.is_constant() || source.op == Op::Offset;
    if (!lasts && only.value_or(source.type) == source.type) flush(slot);
  }
}

void VirtualStack::flush_live_slots() {
  for (const auto& [slot, known] : entries_) {
    if (known.state == State::Deferred && (is_borrowed(known) || is_live(slot))) flush(slot);
  }
}

const InlinedFrame* VirtualStack::frame_of(int slot) const {
  for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
    if (slot < frame->base) continue;
    return slot - frame->base < static_cast<int>(frame->function->slot_count) ? &*frame : nullptr;
  }
  return nullptr;
}

bool VirtualStack::is_live(int slot) {
  const InlinedFrame* frame = frame_of(slot);
  return frame != nullptr && compilation_.live_slots(*frame->function)
                                 .has(frame->function->offset_of(frame->pc), slot - frame->base);
}

// A dead variable that holds something counted still decides when that is freed.
bool VirtualStack::belongs_in_snapshot(int slot) {
  if (is_borrowed(at(slot))) return true;
  if (!is_live(slot)) return false;
  const InlinedFrame& frame = *frame_of(slot);
  const bytecode::Slot own = slot - frame.base;
  const bool is_variable = own < frame.function->variables_end();
  const Ir& value = builder_[at(slot).value];
  if (compilation_.has(Fault::EarlyLastUse) && is_variable && value.op == Op::Phi &&
      next_mention_overwrites(frame, own))
    return false;
  if (compilation_.has(Fault::DeepFrameSnapshot) && value.type != Type::Address &&
      !value.is_constant() && !is_variable && &top() - &frame > 1)
    return false;
  if (compilation_.has(Fault::UnsetNotRestored) && value.type == Type::Undefined &&
      &frame != &top())
    return false;
  return true;
}

std::uint32_t VirtualStack::snapshot() {
  if (snapshot_) return *snapshot_;
  Snapshot taken{.frames = frames_, .steps = steps_, .is_failure = is_failure_};
  taken.entries.reserve(std::ranges::count_if(
      entries_, [](const auto& each) { return each.second.state == State::Deferred; }));
  for (const auto& [slot, known] : entries_) {
    if (known.state == State::Deferred && belongs_in_snapshot(slot)) {
      taken.entries.push_back({slot, known.value});
    }
  }
  builder_.trace.snapshots.push_back(std::move(taken));
  return *(snapshot_ = builder_.trace.snapshots.size() - 1);
}

void VirtualStack::expect_failure(bool expected) {
  is_failure_ = expected;
  snapshot_.reset();
}

}  // namespace offtrace::jit
