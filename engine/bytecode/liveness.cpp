#include "engine/bytecode/liveness.h"

#include <algorithm>

#include "engine/bytecode/flow.h"

namespace offtrace::bytecode {
namespace {

using Row = std::vector<std::uint64_t>;

void add(Row& row, Slot slot) {
  row[slot / 64] |= std::uint64_t{1} << slot % 64;
}

void remove(Row& row, Slot slot) {
  row[slot / 64] &= ~(std::uint64_t{1} << slot % 64);
}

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

Liveness::Liveness(const Function& function)
    : words_(function.slot_count / 64 + 1), rows_((function.code.size() + 1) * words_) {
  Row always(words_);
  for (Slot slot = 0; slot < function.parameters_end(); ++slot) add(always, slot);
  for (const Slot slot : function.global_slots) add(always, slot);

  Row row(words_);
  Row on_throw(words_);
  const auto join = [&](Offset successor) {
    for (std::size_t word = 0; word < words_; ++word) row[word] |= rows_[successor * words_ + word];
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Offset offset = function.code.size(); offset-- > 0;) {
      const Instruction& instruction = function.code[offset];
      on_throw = always;
      if (const auto handler = handler_for(function, offset)) {
        std::copy_n(&rows_[handler->offset * words_], words_, on_throw.begin());
        remove(on_throw, handler->slot);
      }
      add_unwinding_uses(function, offset, on_throw);

      std::fill(row.begin(), row.end(), 0);
      for_each_successor(function, offset, join);
      if (instruction.opcode == Opcode::LeaveFinally)
        for_each_way_back(function, instruction, join);
      for_each_definition(instruction, [&](Slot slot) { remove(row, slot); });
      for_each_use(instruction, [&](Slot slot) { add(row, slot); });
      for (std::size_t word = 0; word < words_; ++word) {
        const std::uint64_t live = row[word] | on_throw[word] | always[word];
        changed = std::exchange(rows_[offset * words_ + word], live) != live || changed;
      }
    }
  }
}

}  // namespace offtrace::bytecode
