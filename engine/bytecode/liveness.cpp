#include "engine/bytecode/liveness.h"

#include <utility>

#include "engine/bytecode/flow.h"
#include "engine/runtime/faults.h"

namespace offtrace::bytecode {
namespace {

using Set = SlotTable::Set;

// A finally block goes back to just after any of the instructions that enter it.
template <typename Visit>
void for_each_way_back(const Function& function, const Instruction& leave, Visit visit) {
  for (const Instruction& other : function.code) {
    if (other.opcode == Opcode::EnterFinally && other.result == leave.a) {
      visit(function.offset_of(&other) + 1);
    }
  }
}

// Unwinding reads the saved error level of each `@`, and the link of each finally block, that it
// leaves. Through the link it reads the pending return value.
void add_unwinding_uses(const Function& function, Offset offset, Set pending_returns,
                        SlotTable& live, Set& row) {
  for (const Region* region = function.region_at(offset); region != nullptr;
       region = function.region_around(*region)) {
    if (!region->is_silence && offset < region->finally) continue;
    live.add(row, region->slot);
    if (!region->is_silence) live.add_all(row, pending_returns);
  }
}

}  // namespace

SlotTable find_live_slots(const Function& function, runtime::FaultSet faults) {
  SlotTable live(function);
  Set always;
  for (Slot slot = 0; slot < function.parameters_end(); ++slot) live.add(always, slot);
  for (const auto& [name, slot] : function.global_slots) live.add(always, slot);
  Set pending_returns;
  for (Slot slot = kHeaderSlots; slot < function.variables_end(); ++slot) {
    if (function.variables[slot - kHeaderSlots].empty()) live.add(pending_returns, slot);
  }

  const auto can_throw = [&](const Instruction& instruction) {
    return !faults.has(runtime::Fault::CatchLosesLocal) || instruction.opcode == Opcode::Call ||
           instruction.opcode == Opcode::Throw;
  };
  // Another round is needed only if a row has changed after a later instruction looked at it.
  std::vector<bool> is_seen_early(function.code.size() + 1);
  for (bool is_stale = true; std::exchange(is_stale, false);) {
    for (Offset offset = function.code.size(); offset-- > 0;) {
      const Instruction& instruction = function.code[offset];
      Set row;
      const auto live_at = [&](Offset successor) {
        if (successor <= offset) is_seen_early[successor] = true;
        return live[successor];
      };
      const auto join = [&](Offset successor) { live.add_all(row, live_at(successor)); };
      for_each_successor(function, offset, join);
      if (instruction.opcode == Opcode::LeaveFinally) {
        for_each_way_back(function, instruction, join);
      }
      // Any other row has them from a successor, and a union would look through them all again.
      if (row == Set()) row = always;
      for_each_definition(instruction, [&](Slot slot) {
        if (!live.contains(always, slot)) live.remove(row, slot);
      });
      for_each_use(instruction, [&](Slot slot) { live.add(row, slot); });

      if (const auto handler = handler_for(function, offset); handler && can_throw(instruction)) {
        Set on_throw = live_at(handler->offset);
        live.remove(on_throw, handler->slot);
        live.add_all(row, on_throw);
      }
      add_unwinding_uses(function, offset, pending_returns, live, row);
      if (std::exchange(live[offset], row) != row && is_seen_early[offset]) is_stale = true;
    }
  }
  return live;
}

SlotTable find_unset_temporaries(const Function& function) {
  SlotTable unset(function);
  const auto add_from = [&](Set& row, Slot first) {
    for (Slot slot = first; slot < function.slot_count; ++slot) unset.add(row, slot);
  };
  add_from(unset[0], function.variables_end());
  bool is_stale = true;
  while (std::exchange(is_stale, false)) {
    for (Offset offset = 0; offset < function.code.size(); ++offset) {
      Set row;
      const auto arrive = [&](Offset next) {
        const Set before = unset[next];
        unset.add_all(unset[next], row);
        is_stale = is_stale || (next <= offset && unset[next] != before);
      };
      const auto start_with = [&](std::optional<Slot> given) {
        row = unset[offset];
        if (given) unset.remove(row, *given);
      };
      // A handler has what its `try` began with, and the exception.
      for (const Region* region = function.region_at(offset); region != nullptr;
           region = function.region_around(*region)) {
        if (region->start != offset || region->is_silence) continue;
        if (start_with(region->slot + 1); region->has_catch()) arrive(region->catches);
        if (start_with(region->slot); region->has_finally()) arrive(region->finally);
      }
      const Instruction& instruction = function.code[offset];
      start_with(std::nullopt);
      for_each_operand(instruction, [&](Operand operand, Role) {
        if (operand.is(Operand::Kind::Temporary)) unset.add(row, operand.index());
      });
      // The callee's frame covers all that lies above.
      if (instruction.opcode == Opcode::Call) add_from(row, instruction.a.index());
      // A finally block has consumed its link when it comes back, and an iterator that has run out
      // gives no value.
      if (instruction.opcode == Opcode::EnterFinally || instruction.opcode == Opcode::NextValue) {
        unset.add(row, instruction.result.index());
        arrive(offset + (instruction.opcode == Opcode::NextValue ? instruction.jump : 1));
      }
      for_each_definition(instruction, [&](Slot slot) { unset.remove(row, slot); });
      for_each_successor(function, offset, arrive);
    }
  }
  return unset;
}

}  // namespace offtrace::bytecode
