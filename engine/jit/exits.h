// Exits: snapshots with their values located, and how they turn back into frames (deoptimization).
//
// A snapshot names an IR value for each slot whose store the trace has put off. When its guard
// first fails, the allocation turns each into a register, a spill slot or a constant. Compiled code
// leaves its registers in the NativeState, from where restore() boxes the values into their slots.
// Those slots own nothing, so nothing is released, and each counted value gains a count. The
// headers of inlined frames are slots like any other, so this rebuilds the calls too.
//
// A side trace skips all that: it starts with the same entries, in the same locations.
#pragma once

#include "engine/jit/allocator/allocation.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit {

struct CompiledTrace;

struct Exit {
  struct Entry {
    int slot;
    Type type;
    Location location;
    std::uint64_t bits;  // of a constant
  };

  std::vector<InlinedFrame> frames;
  std::vector<Entry> entries;
  std::uint32_t steps = 0;
  bool is_failure = false;

  const CompiledTrace* trace = nullptr;
  Ref guard = Ref::None;
  std::uint32_t number = 0;  // counts the guards of its trace, from 0

  int countdown = 0;  // until it grows a side trace
  int attempts = 0;

  // See review.cpp.
  const bytecode::Instruction* short_branch = nullptr;
  mutable std::uint32_t runs_until_review = 0;  // which its side trace counts down
  mutable std::int64_t steps_at_review = 0;     // that were left at the last one
  mutable int tries_for_loop = 0;
};

// The exit that `guard` takes.
Exit locate_exit(Compilation& compilation, const CompiledTrace& trace, Ref guard);

// Writes the slots that the trace had not stored, and gives where the interpreter goes on.
interp::Cursor restore(const Exit& exit, const NativeState& state);
// After that, makes sure that the interpreter fails if it reads a temporary that was left out.
void poison_dead_temporaries(Compilation& compilation, const Exit& exit, const NativeState& state);

}  // namespace offtrace::jit
