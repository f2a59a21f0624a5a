// Branches whose arms only compute numbers, and soon meet again.
//
// Once such a branch has often gone either way, a trace runs both arms and selects the results. It
// then needs no side trace, and the processor has no branch to predict.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "engine/interp/machine.h"
#include "engine/jit/compilation.h"
#include "engine/jit/seen.h"

namespace offtrace::jit {

struct Choice {
  // target = left operation right, or just left.
  struct Effect {
    bytecode::Operand target;
    std::optional<runtime::Operation> operation;
    bytecode::Operand left;
    bytecode::Operand right;
    Seen seen_left;
    Seen seen_right;
  };
  // A slot that an arm writes.
  struct Outcome {
    bytecode::Operand target;
    Seen before;
    bool is_needed;  // after the arms have met, and then it has one type whichever ran
  };

  std::array<std::vector<Effect>, 2> arms;  // going on, and jumping
  std::vector<Outcome> outcomes;
  const bytecode::Instruction* join = nullptr;
};

// Null unless the instruction at the cursor starts one, with the values that the frame has now.
std::unique_ptr<Choice> find_choice(Compilation& compilation, const interp::Machine& machine);

bool is_hot_branch(const Compilation& compilation, const bytecode::Instruction& branch);

}  // namespace offtrace::jit
