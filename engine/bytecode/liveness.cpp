#include "engine/bytecode/liveness.h"

#include <algorithm>

#include "engine/bytecode/flow.h"
#include "engine/runtime/faults.h"

namespace offtrace::bytecode {
namespace {

using Row = std::vector<std::uint64_t>;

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
void add_unwinding_uses(const Function& function, Offset offset, Row& row) {
  for (const Region& region : function.regions) {
    if (!region.contains(offset) || (!region.is_silence && offset < region.finally)) continue;
    add(row, region.slot);
    if (region.is_silence) continue;
    for (Slot slot = kHeaderSlots; slot < function.variables_end(); ++slot) {
      if (function.variables[slot - kHeaderSlots].empty()) add(row, slot);
    }
  }
}

}  // namespace

SlotTable find_live_slots(const Function& function, runtime::FaultSet faults) {
  SlotTable live(function, false);
  Row always(live.words());
  for (Slot slot = 0; slot < function.parameters_end(); ++slot) add(always, slot);
  for (const Slot slot : function.global_slots) add(always, slot);

  Row row(live.words());
  Row on_throw(live.words());
  const auto join = [&](Offset successor) {
    for (std::size_t word = 0; word < row.size(); ++word) row[word] |= live[successor][word];
  };
  const auto can_throw = [&](const Instruction& instruction) {
    return !faults.has(runtime::Fault::CatchLosesLocal) || instruction.opcode == Opcode::Call ||
           instruction.opcode == Opcode::Throw;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Offset offset = function.code.size(); offset-- > 0;) {
      const Instruction& instruction = function.code[offset];
      std::fill(on_throw.begin(), on_throw.end(), 0);
      if (const auto handler = handler_for(function, offset); handler && can_throw(instruction)) {
        std::copy_n(live[handler->offset].begin(), on_throw.size(), on_throw.begin());
        remove(on_throw, handler->slot);
      }
      add_unwinding_uses(function, offset, on_throw);

      std::fill(row.begin(), row.end(), 0);
      for_each_successor(function, offset, join);
      if (instruction.opcode == Opcode::LeaveFinally) {
        for_each_way_back(function, instruction, join);
      }
      for_each_definition(instruction, [&](Slot slot) { remove(row, slot); });
      for_each_use(instruction, [&](Slot slot) { add(row, slot); });
      for (std::size_t word = 0; word < row.size(); ++word) {
        const std::uint64_t bits = row[word] | on_throw[word] | always[word];
        changed = std::exchange(live[offset][word], bits) != bits || changed;
      }
    }
  }
  return live;
}

SlotTable find_readable_slots(const Function& function) {
  SlotTable readable(function, true);
  for (Slot slot = function.variables_end(); slot < function.slot_count; ++slot) {
    remove(readable[0], slot);
  }
  Row row(readable.words());
  bool is_stale = true;
  while (std::exchange(is_stale, false)) {
    for (Offset offset = 0; offset < function.code.size(); ++offset) {
      const auto arrive = [&](Offset next) {
        for (std::size_t word = 0; word < row.size(); ++word) {
          is_stale = is_stale || (next <= offset && (readable[next][word] & ~row[word]) != 0);
          readable[next][word] &= row[word];
        }
      };
      const auto start_with = [&](std::optional<Slot> given) {
        std::copy_n(readable[offset].begin(), row.size(), row.begin());
        if (given) add(row, *given);
      };
      // A handler has what its `try` began with, and the exception.
      for (const Region& region : function.regions) {
        if (region.start != offset || region.is_silence) continue;
        if (start_with(region.slot + 1); region.has_catch()) arrive(region.catches);
        if (start_with(region.slot); region.has_finally()) arrive(region.finally);
      }
      const Instruction& instruction = function.code[offset];
      start_with(std::nullopt);
      for_each_operand(instruction, [&](Operand operand, Role) {
        if (operand.is(Operand::Kind::Temporary)) remove(row, operand.index());
      });
      if (instruction.opcode == Opcode::Call) {  // the callee's frame covers all that lies above
        for (Slot slot = instruction.a.index(); slot < function.slot_count; ++slot)
          remove(row, slot);
      }
      // A finally block has consumed its link when it comes back, and an iterator that has run out
      // gives no value.
      if (instruction.opcode == Opcode::EnterFinally || instruction.opcode == Opcode::NextValue) {
        remove(row, instruction.result.index());
        arrive(offset + (instruction.opcode == Opcode::NextValue ? instruction.jump : 1));
      }
      for_each_definition(instruction, [&](Slot slot) { add(row, slot); });
      for_each_successor(function, offset, arrive);
    }
  }
  return readable;
}

}  // namespace offtrace::bytecode
