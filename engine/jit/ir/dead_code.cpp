#include "engine/jit/ir/dead_code.h"

#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

// Whether the instruction, or the interpreter after it, could see the cell that `store` writes.
bool may_observe(const Ir& instruction, const Ir& store) {
  if (instruction.has(kGuard) || instruction.is_call() || instruction.op == Op::Loop ||
      instruction.op == Op::Release || instruction.op == Op::ReleaseCell) {
    return true;
  }
  if (store.a != Ref::None) return (instruction.reads & store.writes) != 0;
  return instruction.op == Op::Load && instruction.a == Ref::None;
}

bool is_overwritten_unseen(const Compilation& compilation, const Trace& trace, std::size_t index) {
  const Ir& store = trace.code[index];
  while (++index < trace.code.size()) {
    const Ir& later = trace.code[index];
    if (later.op == Op::Branch && compilation.has(Fault::LostStore)) continue;
    if (may_observe(later, store)) break;
    // A later store of the payload alone relies on the tag that this one writes.
    if ((later.op == Op::Store || later.op == store.op) && later.a == store.a &&
        later.immediate == store.immediate) {
      return true;
    }
  }
  return false;
}

}  // namespace

void remove_dead_code(Compilation& compilation, Trace& trace) {
  std::vector<Ref> needed;
  for (std::uint32_t index = 0; index < trace.code.size(); ++index) {
    Ir& instruction = trace.code[index];
    instruction.is_dead = true;
    if (instruction.is_store() && is_overwritten_unseen(compilation, trace, index) &&
        compilation.allow(Pass::DeadStores, instruction.op)) {
      continue;
    }
    if (instruction.has(kEffect)) needed.push_back(Ref{index});
  }

  std::vector<bool> is_taken(trace.snapshots.size());
  const auto need = [&](Ref ref) {
    if (trace[ref].is_dead) needed.push_back(ref);
  };
  while (!needed.empty()) {
    Ir& instruction = trace[needed.back()];
    needed.pop_back();
    if (!std::exchange(instruction.is_dead, false)) continue;
    for_each_operand(instruction, need);
    if (!instruction.has(kGuard) || is_taken[instruction.snapshot]) continue;
    is_taken[instruction.snapshot] = true;
    for (const Snapshot::Entry& entry : trace.snapshots[instruction.snapshot].entries) {
      need(entry.value);
    }
  }
}

}  // namespace offtrace::jit
