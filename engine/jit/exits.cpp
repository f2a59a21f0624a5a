#include "engine/jit/exits.h"

#include "engine/jit/compiled_trace.h"

namespace offtrace::jit {
namespace {

std::uint64_t bits_of(const Exit::Entry& entry, const NativeState& state) {
  switch (entry.location.kind) {
    case Location::Kind::General: return state.general[entry.location.index];
    case Location::Kind::Float: return state.floats[entry.location.index];
    case Location::Kind::Spill: return state.spills[entry.location.index];
    default: return entry.bits;
  }
}

}  // namespace

Exit locate_exit(Compilation& compilation, const CompiledTrace& trace, Ref guard) {
  const Snapshot& snapshot = trace.ir.snapshots[trace.ir[guard].snapshot];
  Exit exit{.frames = snapshot.frames,
            .steps = snapshot.steps,
            .is_failure = snapshot.is_failure,
            .trace = &trace,
            .guard = guard,
            .short_branch = snapshot.short_branch};
  trace.ir.for_each([&](Ref ref, const Ir& instruction) {
    if (ref < guard && instruction.has(kGuard)) ++exit.number;
  });
  unsigned kinds = 0;
  exit.entries.reserve(snapshot.entries.size());
  for (const Snapshot::Entry& entry : snapshot.entries) {
    const Ir& value = trace.ir[entry.value];
    const Location location = trace.allocation.at(entry.value, result_position(guard));
    exit.entries.push_back(
        {entry.slot, value.type, location, static_cast<std::uint64_t>(value.immediate)});
    compilation.note(Feature::SnapshotEntry, location.kind, value.type,
                     trace.ir.is_in_loop(guard) && !trace.ir.is_in_loop(entry.value));
    kinds |= 1U << static_cast<int>(location.kind) | (is_counted(value.type) ? 16U : 0U);
  }
  compilation.note(Feature::SnapshotShape, exit.frames.size(), kinds,
                   std::bit_width(exit.entries.size()));
  compilation.note(Feature::ExitTaken, trace.ir[guard].op, exit.frames.back().pc->opcode,
                   trace.ir.is_in_loop(guard), trace.parent != nullptr);
  compilation.note(Feature::ExitTaken, trace.ir[guard].op);
  compilation.note(Feature::SnapshotShape, exit.frames.size());
  return exit;
}

interp::Cursor restore(const Exit& exit, const NativeState& state) {
  for (const Exit::Entry& entry : exit.entries) {
    state.frame[entry.slot].initialize(runtime::Value::share(entry.type, bits_of(entry, state)));
  }
  return {state.frame + exit.frames.back().base, exit.frames.back().pc};
}

void poison_dead_temporaries(Compilation& compilation, const Exit& exit, const NativeState& state) {
  const InlinedFrame& top = exit.frames.back();
  const bytecode::Function& function = *top.function;
  const bytecode::SlotTable& live = compilation.live_slots(function);
  runtime::Value* const frame = state.frame + top.base;
  for (bytecode::Slot slot = function.variables_end(); slot < function.slot_count; ++slot) {
    if (!frame[slot].is_counted() && !live.has(function.offset_of(top.pc), slot)) {
      frame[slot].clear();
    }
  }
}

}  // namespace offtrace::jit
