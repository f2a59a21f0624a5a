// The frames as the trace knows them: which IR value each slot has, and whether memory has it too.
//
// This is abstract interpretation of the value stack, and the source of snapshots. The first read
// of a slot loads it behind a type guard, and later reads reuse that value, so every value's type
// is known without any inference. A write is deferred: it changes only this table. A guard's
// snapshot lists the inlined frames, where each resumes, and the deferred slots that are live or
// counted. So memory and the snapshot together are always the interpreter's state. Guards share one
// snapshot until something changes. exits.h turns one back into frames.
//
// One rule keeps reference counts right at every exit: a slot's memory owns exactly what it holds.
// A store that has been put off leaves nothing counted in memory, and if the value is counted it is
// only borrowed from some other owner. Borrowed values are stored, and counted, before anything
// could free them or ask how many owners they have.
#pragma once

#include <utility>
#include <vector>

#include "engine/jit/ir/builder.h"

namespace offtrace::jit {

class VirtualStack {
 public:
  enum class State : std::uint8_t {
    Unknown,    // in memory
    Uncounted,  // in memory, and known to be nothing that needs releasing
    Stored,     // in memory, and also an IR value
    Deferred,   // only an IR value
  };

  struct Entry {
    State state = State::Unknown;
    Ref value = Ref::None;
    bool has_changed = false;  // since the trace began
  };

  VirtualStack(Compilation& compilation, Builder& builder, std::vector<InlinedFrame> frames,
               std::uint32_t steps);

  // Frames. A guard resumes at the running frame's pc.
  const std::vector<InlinedFrame>& frames() const { return frames_; }
  const InlinedFrame& top() const { return frames_.back(); }
  void resume_at(const bytecode::Instruction* pc);
  void push_frame(InlinedFrame frame);
  // `caller` is used if the trace has not been in it.
  void pop_frame(InlinedFrame caller);
  void count_step();
  // Emits the charge for the steps counted so far.
  void charge_steps();

  // Slots.
  Entry at(int slot) const;
  bool owns(int slot) const;
  // The slot's value, from memory and behind a guard unless it is known. Throws Abort if it is
  // known to have another type.
  Ref load(int slot, Type type);
  void check_uncounted(int slot);
  // For these two, the slot's memory must own nothing. The second takes over a count.
  void defer(int slot, Ref value);
  void store(int slot, Ref value);
  // Empties the slot. The caller takes over its count if it owns one.
  void vacate(int slot);
  // Says what C++ code has done to the slot's memory.
  void forget(int slot) { set(slot, State::Unknown); }
  void assume_stored(int slot, Ref value) { set(slot, State::Stored, value); }
  // Makes memory current.
  void flush(int slot);
  // Flushes the borrowed values that could be freed: all of them, or those of one type.
  void own_borrowed(std::optional<Type> only = std::nullopt);
  void flush_live_slots();

  // The number of a snapshot of the present state.
  std::uint32_t snapshot();
  // Makes the next snapshot one for a helper that throws.
  void expect_failure(bool expected);

  // Loops (loops.cpp).
  void open_loop();
  void close_loop();

 private:
  // Only the slots that the trace has touched are listed, since a frame may be huge. They are in
  // ascending order, and negative once the trace has returned.
  using Entries = std::vector<std::pair<int, Entry>>;

  static Entry find(const Entries& entries, int slot);
  Entry& entry(int slot);
  void set(int slot, State state, Ref value = Ref::None);
  bool is_borrowed(const Entry& entry) const;
  const InlinedFrame* frame_of(int slot) const;
  bool is_live(int slot);
  bool belongs_in_snapshot(int slot);
  void settle_at_header();

  Compilation& compilation_;
  Builder& builder_;
  std::vector<InlinedFrame> frames_;
  std::uint32_t steps_;
  bool is_failure_ = false;
  std::optional<std::uint32_t> snapshot_;  // while nothing has changed since it was taken

  Entries entries_;
  Entries at_loop_header_;
};

}  // namespace offtrace::jit
