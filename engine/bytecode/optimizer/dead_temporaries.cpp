// Removes the definitions of temporaries that propagation has left without a reader.
#include <algorithm>

#include "engine/bytecode/flow.h"
#include "engine/bytecode/optimizer/passes.h"
#include "engine/runtime/faults.h"

namespace offtrace::bytecode {
namespace {

// Follows every path from `start` until the slot is read or overwritten. Temporaries live for a
// few instructions, so this is much cheaper than the liveness of the whole function.
bool is_read_from(const PassInput& input, Offset start, Slot slot, std::vector<Offset>& visits) {
  const Function& function = input.function;
  std::vector<Offset> paths = {start};
  while (!paths.empty()) {
    const Offset offset = paths.back();
    paths.pop_back();
    if (std::exchange(visits[offset], start) == start) continue;
    const Instruction& instruction = function.code[offset];

    // EnterFinally does nothing with the pending return value, but unwinding finds it there.
    const bool counts_as_reader = instruction.opcode != Opcode::EnterFinally ||
                                  !input.faults.has(runtime::Fault::DroppedFinallyTemp);
    if (counts_as_reader && uses_slot(instruction, slot)) return true;
    if (defines_slot(instruction, slot)) continue;
    const auto handler = handler_for(function, offset);
    if (handler && slot < handler->slot) paths.push_back(handler->offset);
    for_each_successor(function, offset, [&](Offset next) { paths.push_back(next); });
  }
  return false;
}

}  // namespace

bool remove_dead_temporaries(const PassInput& input) {
  std::vector<Instruction>& code = input.function.code;
  const std::vector<bool> is_target = find_jump_targets(input.function);
  std::vector<Offset> visits(code.size());
  bool changed = false;
  for (Offset offset = 0; offset < code.size(); ++offset) {
    Instruction& copy = code[offset];
    if (copy.opcode != Opcode::Copy || !copy.a.is(Operand::Kind::Constant)) continue;
    Instruction& next = code[offset + 1];
    if (next.opcode == Opcode::Free && next.a == copy.result && !is_target[offset + 1]) {
      next = {.line = next.line};
    } else if (is_read_from(input, offset + 1, copy.result.index(), visits)) {
      continue;
    }
    copy = {.line = copy.line};
    changed = true;
  }
  return changed;
}

}  // namespace offtrace::bytecode
