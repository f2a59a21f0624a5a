// Sends jumps straight to where they end up, and removes the ones that go nowhere.
#include "engine/bytecode/flow.h"
#include "engine/bytecode/optimizer/passes.h"

namespace offtrace::bytecode {
namespace {

// Every cycle has a LoopHeader in it, so this ends.
const Instruction* final_target(const Instruction* target) {
  while (target->opcode == Opcode::Jump || target->opcode == Opcode::Nop) {
    target = target->opcode == Opcode::Jump ? target->target() : target + 1;
  }
  return target;
}

bool is_truth_test(Opcode opcode) {
  return opcode == Opcode::JumpIfTrue || opcode == Opcode::JumpIfFalse;
}

}  // namespace

bool thread_jumps(const PassInput& input) {
  std::vector<Instruction>& code = input.function.code;
  std::vector<bool> is_target = find_jump_targets(input.function);
  bool changed = false;
  const auto retarget = [&](Instruction& jump, const Instruction* target) {
    changed = changed || target != jump.target();
    jump.jump = static_cast<std::int32_t>(target - &jump);
    is_target[target - code.data()] = true;
  };

  for (Offset offset = 0; offset < code.size(); ++offset) {
    Instruction& jump = code[offset];
    if (!is_jump(jump.opcode) || jump.opcode == Opcode::EnterFinally) continue;
    const Instruction* target = final_target(jump.target());
    if (jump.opcode == Opcode::Jump && jump.jump == 1) {
      jump = {.line = jump.line};
      changed = true;
    } else if (is_truth_test(jump.opcode) && jump.jump == 2 && !is_target[offset + 1] &&
               code[offset + 1].opcode == Opcode::Jump) {
      // A branch over a jump is the opposite branch.
      jump.opcode = jump.opcode == Opcode::JumpIfTrue ? Opcode::JumpIfFalse : Opcode::JumpIfTrue;
      retarget(jump, final_target(&code[offset + 1]));
      code[offset + 1] = {.line = jump.line};
      changed = true;
    } else {
      retarget(jump, target);
    }
  }
  return changed;
}

}  // namespace offtrace::bytecode
