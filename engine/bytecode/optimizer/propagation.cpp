// Constant and copy propagation, and folding, along each run of code that has one way in.
//
// A fact says that a slot holds the same value as a constant or a variable. Facts are kept only for
// temporaries and for variables that can never be references, since nothing but an instruction
// that names those can change them.
#include <algorithm>

#include "engine/bytecode/flow.h"
#include "engine/bytecode/optimizer/passes.h"
#include "engine/runtime/faults.h"

namespace offtrace::bytecode {
namespace {

using runtime::Value;
using Kind = Operand::Kind;

std::vector<bool> find_possible_references(const Function& function, runtime::FaultSet faults) {
  std::vector<bool> shared(function.slot_count);
  for (const auto& [name, slot] : function.global_slots) shared[slot] = true;
  for (Slot index = 0; index < function.parameters.size(); ++index) {
    shared[kHeaderSlots + index] = function.parameters[index].by_reference;
  }
  for (const Instruction& instruction : function.code) {
    switch (instruction.opcode) {
      case Opcode::Reference:
      case Opcode::Bind:
      case Opcode::SendVariable:
      case Opcode::LoadCaptured:
        if (instruction.a.is(Kind::Variable)) shared[instruction.a.index()] = true;
        break;
      case Opcode::Capture:
        if (instruction.fetch() == Fetch::Write && !faults.has(runtime::Fault::CapturedReference))
          shared[instruction.b.index()] = true;
        break;
      default: break;
    }
  }
  return shared;
}

class Propagation {
 public:
  explicit Propagation(const PassInput& input)
      : program_(input.program),
        function_(input.function),
        may_be_reference_(find_possible_references(function_, input.faults)) {}

  bool run() {
    const std::vector<bool> is_target = find_jump_targets(function_);
    for (Offset offset = 0; offset < function_.code.size(); ++offset) {
      Instruction& instruction = function_.code[offset];
      if (is_target[offset]) {
        facts_.clear();
        assigned_.clear();
      }
      substitute(instruction);
      simplify(instruction);
      forget_changed(instruction);
      learn(instruction);
    }
    return changed_;
  }

 private:
  struct Fact {
    Slot slot;
    Operand same_as;
  };

  bool is_temporary(Slot slot) const { return slot >= function_.variables_end(); }

  void substitute(Instruction& instruction) {
    if (instruction.opcode == Opcode::Free) return;
    // A place is changed before its key is read: in `$a[$a]++`, a null has become an array by then.
    for_each_operand(instruction, [&](Operand operand, Role role) {
      if (role == Role::Place && operand.is(Kind::Variable)) forget(operand.index());
    });
    for_each_operand(instruction, [&](Operand& operand, Role role) {
      if (role != Role::Read || !operand.is_slot()) return;
      const auto fact = std::find_if(facts_.begin(), facts_.end(), [&](const Fact& known) {
        return known.slot == operand.index();
      });
      if (fact == facts_.end()) return;
      // These read their value after they have changed their place, which may be that variable.
      if (&operand == &instruction.c && fact->same_as.is(Kind::Variable)) return;
      operand = fact->same_as;
      changed_ = true;
    });
  }

  void simplify(Instruction& instruction) {
    if (!instruction.a.is(Kind::Constant) || instruction.b.is_slot()) return;
    const Value left = program_.constant(instruction.a);
    const Opcode opcode = instruction.opcode;
    if (is_operator(opcode)) {
      const Value right = instruction.b.present() ? program_.constant(instruction.b) : Value();
      if (Value value = fold(opcode, left, right); value.is_defined()) {
        replace_with_copy(instruction, program_.add_constant(std::move(value)));
      }
    } else if (opcode == Opcode::Peek ||
               (opcode == Opcode::CheckResult && !function_.returns_reference &&
                function_.return_type.admits(left.type()))) {
      replace_with_copy(instruction, instruction.a);
    } else if (opcode == Opcode::JumpIfSet) {
      decide_branch(instruction, left.is_set());
    } else if (opcode == Opcode::JumpIfTrue || opcode == Opcode::JumpIfFalse) {
      if (const Value truth = fold(Opcode::CastBool, left, {}); truth.is_defined()) {
        decide_branch(instruction, truth.as_bool() == (opcode == Opcode::JumpIfTrue));
      }
    }
  }

  void replace_with_copy(Instruction& instruction, Operand source) {
    instruction = {.opcode = Opcode::Copy,
                   .result = instruction.result,
                   .a = source,
                   .line = instruction.line};
    changed_ = true;
  }

  void decide_branch(Instruction& instruction, bool taken) {
    instruction = {.opcode = taken ? Opcode::Jump : Opcode::Nop,
                   .jump = taken ? instruction.jump : 0,
                   .line = instruction.line};
    changed_ = true;
  }

  void forget(Slot slot) {
    std::erase_if(facts_, [&](const Fact& fact) {
      return fact.slot == slot || fact.same_as == Operand(Kind::Variable, slot);
    });
    std::erase(assigned_, slot);
  }

  void forget_changed(const Instruction& instruction) {
    if (instruction.opcode == Opcode::EnterFinally) {
      // The block may change any variable, but cannot name the pending return value.
      const Operand pending = instruction.a;
      std::erase_if(facts_, [&](const Fact& fact) {
        return !pending.present() || fact.slot != pending.index() || fact.same_as.is_slot();
      });
      assigned_.clear();
      return;
    }
    // A temporary that is still read keeps its definition, and then the instruction that consumes
    // it must stay as well, or what it holds would never be released.
    for_each_use(instruction, [&](Slot slot) {
      if (is_temporary(slot)) forget(slot);
    });
    if (is_jump(instruction.opcode)) {
      std::erase_if(facts_, [&](const Fact& fact) { return is_temporary(fact.slot); });
    }
    for_each_operand(instruction, [&](Operand operand, Role role) {
      if (role != Role::Read) forget(operand.index());
    });
    for_each_definition(instruction, [&](Slot slot) { forget(slot); });
  }

  // Reading a variable that was just assigned cannot warn, so it may stand in for its copies.
  bool can_stand_in(Operand source) const {
    return source.is(Kind::Constant) ||
           (source.is(Kind::Variable) &&
            std::find(assigned_.begin(), assigned_.end(), source.index()) != assigned_.end());
  }

  void learn(const Instruction& instruction) {
    if (facts_.size() > kMaxFacts) facts_.erase(facts_.begin());
    if (assigned_.size() > kMaxFacts) assigned_.erase(assigned_.begin());
    if (instruction.opcode == Opcode::Copy && instruction.a.is(Kind::Constant)) {
      facts_.push_back({instruction.result.index(), instruction.a});
    }
    const Slot target = instruction.a.index();
    if (instruction.opcode == Opcode::Assign && instruction.a.is(Kind::Variable) &&
        !may_be_reference_[target]) {
      if (can_stand_in(instruction.b)) facts_.push_back({target, instruction.b});
      assigned_.push_back(target);
    }
  }

  static constexpr std::size_t kMaxFacts = 64;  // keeps the pass linear in a very long block

  Program& program_;
  Function& function_;
  std::vector<bool> may_be_reference_;
  std::vector<Fact> facts_;
  std::vector<Slot> assigned_;
  bool changed_ = false;
};

}  // namespace

bool propagate_values(const PassInput& input) {
  return Propagation(input).run();
}

}  // namespace offtrace::bytecode
