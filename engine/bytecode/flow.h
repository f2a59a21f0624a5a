// What each instruction reads and writes, and where control can go from it.
#pragma once

#include <vector>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

// Calls visit(operand, role) for a, b and c. `instruction` may be const or not.
template <typename SomeInstruction, typename Visit>
void for_each_operand(SomeInstruction& instruction, Visit visit) {
  const OpcodeInfo& info = info_of(instruction.opcode);
  if (instruction.a.present()) visit(instruction.a, info.a);
  if (instruction.b.present()) visit(instruction.b, info.b);
  if (instruction.c.present()) visit(instruction.c, info.c);
}

// The slots whose values the instruction needs, including those that no operand names.
template <typename Visit>
void for_each_use(const Instruction& instruction, Visit visit) {
  for_each_operand(instruction, [&](Operand operand, Role role) {
    const bool is_overwritten = role == Role::Store && operand.is(Operand::Kind::Variable);
    if (operand.is_slot() && !is_overwritten) visit(operand.index());
  });
  const Slot first = instruction.a.index();
  if (instruction.opcode == Opcode::Call) {
    visit(first + kContextSlot);
    for (Slot index = 0; index < instruction.extra; ++index) visit(first + kHeaderSlots + index);
  } else if (instruction.opcode == Opcode::NextValue || instruction.opcode == Opcode::CurrentKey) {
    visit(first + kIteratorPosition);
    visit(first + kIteratorState);
  }
}

// The slots that the instruction overwrites whatever they held.
template <typename Visit>
void for_each_definition(const Instruction& instruction, Visit visit) {
  if (info_of(instruction.opcode).a == Role::Store && instruction.a.is(Operand::Kind::Variable)) {
    visit(instruction.a.index());
  }
  if (!instruction.result.present()) return;
  const Slot first = instruction.result.index();
  visit(first);
  if (is_prepare(instruction.opcode)) {
    visit(first + kContextSlot);
  } else if (instruction.opcode == Opcode::StartIteration) {
    visit(first + kIteratorPosition);
    visit(first + kIteratorState);
  }
}

inline bool uses_slot(const Instruction& instruction, Slot slot) {
  bool found = false;
  for_each_use(instruction, [&](Slot used) { found = found || used == slot; });
  return found;
}

inline bool defines_slot(const Instruction& instruction, Slot slot) {
  bool found = false;
  for_each_definition(instruction, [&](Slot defined) { found = found || defined == slot; });
  return found;
}

// The offsets that control reaches next, exceptions aside. EnterFinally counts as going both to
// its block and on.
template <typename Visit>
void for_each_successor(const Function& function, Offset offset, Visit visit) {
  const Instruction& instruction = function.code[offset];
  const Flow flow = info_of(instruction.opcode).flow;
  if (flow == Flow::Next || flow == Flow::Branch) visit(offset + 1);
  if (is_jump(instruction.opcode)) visit(offset + instruction.jump);
}

// Where an exception at `offset` goes on in this function, and the slot that it arrives in.
struct Handler {
  Offset offset;
  Slot slot;
};
std::optional<Handler> handler_for(const Function& function, Offset offset);

// Whether each offset can be reached other than from the instruction before it.
std::vector<bool> find_jump_targets(const Function& function);

}  // namespace offtrace::bytecode
