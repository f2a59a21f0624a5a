#include "engine/bytecode/verifier.h"

#include "engine/bytecode/disassembler.h"
#include "engine/bytecode/flow.h"

namespace offtrace::bytecode {
namespace {

class Verifier {
 public:
  Verifier(const Program& program, const Function& function, std::string_view pass)
      : program_(program), function_(function), pass_(pass) {}

  void check_operands_and_jumps() const {
    const std::vector<Instruction>& code = function_.code;
    for (Offset offset = 0; offset < code.size(); ++offset) {
      const Instruction& instruction = code[offset];
      for_each_operand(instruction, [&](Operand operand, Role role) {
        if (role == Role::No) fail(offset, "has an operand too many");
        if (operand.is_slot()) return;
        if (role != Role::Read) fail(offset, "writes to a constant");
        if (operand.index() >= program_.constants.size()) fail(offset, "has no such constant");
      });
      const auto check_slot = [&](Slot slot) {
        if (slot >= function_.slot_count) fail(offset, "reaches past its frame");
      };
      for_each_use(instruction, check_slot);
      for_each_definition(instruction, check_slot);
      for_each_successor(function_, offset, [&](Offset next) {
        if (next >= code.size()) fail(offset, "leads out of its function");
        if (next <= offset && code[next].opcode != Opcode::LoopHeader) {
          fail(offset, "jumps back to something other than a loop header");
        }
      });
    }
  }

  // Finds the temporaries that are set on every path to each block, until nothing changes.
  void check_temporaries_are_set() {
    const std::vector<bool> starts_block = find_jump_targets(function_);
    at_block_.resize(function_.code.size());
    arrive(0, std::vector<bool>(function_.slot_count));
    while (!pending_.empty()) {
      Offset offset = pending_.back();
      pending_.pop_back();
      std::vector<bool> is_set = at_block_[offset];
      while (visit(offset, is_set)) {
        if (!starts_block[++offset]) continue;
        arrive(offset, is_set);
        break;
      }
    }
  }

 private:
  [[noreturn]] void fail(Offset offset, std::string_view problem) const {
    const Instruction& instruction = function_.code[offset];
    runtime::fail_check(fmt::format("bytecode verifier: after {}, {} {}", pass_,
                                    info_of(instruction.opcode).name, problem),
                        instruction.line);
  }

  void arrive(Offset offset, const std::vector<bool>& is_set) {
    std::vector<bool>& known = at_block_[offset];
    bool changed = known.empty();
    if (changed) known = is_set;
    for (Slot slot = function_.variables_end(); slot < known.size(); ++slot) {
      if (known[slot] && !is_set[slot]) {
        known[slot] = false;
        changed = true;
      }
    }
    if (changed) pending_.push_back(offset);
  }

  // Says whether control goes on to the next instruction.
  bool visit(Offset offset, std::vector<bool>& is_set) {
    const Instruction& instruction = function_.code[offset];
    for (const Region& region : function_.regions) {
      if (region.start != offset || region.is_silence) continue;
      if (region.has_catch()) arrive(region.catches, with(is_set, region.slot + 1));
      if (region.has_finally()) arrive(region.finally, with(is_set, region.slot));
    }
    for_each_use(instruction, [&](Slot slot) {
      if (slot >= function_.variables_end() && !is_set[slot]) {
        fail(offset, fmt::format("reads the undefined slot {}", slot_name(function_, slot)));
      }
    });
    for_each_operand(instruction, [&](Operand operand, Role) {
      if (operand.is(Operand::Kind::Temporary)) is_set[operand.index()] = false;
    });
    for_each_definition(instruction, [&](Slot slot) { is_set[slot] = true; });
    if (is_jump(instruction.opcode)) arrive(offset + instruction.jump, is_set);
    return info_of(instruction.opcode).flow <= Flow::Branch;
  }

  static std::vector<bool> with(std::vector<bool> is_set, Slot slot) {
    is_set[slot] = true;
    return is_set;
  }

  const Program& program_;
  const Function& function_;
  std::string_view pass_;
  std::vector<std::vector<bool>> at_block_;  // empty until reached
  std::vector<Offset> pending_;
};

}  // namespace

void verify(const Program& program, const Function& function, std::string_view pass) {
  if (function.code.empty()) return;
  Verifier verifier(program, function, pass);
  verifier.check_operands_and_jumps();
  verifier.check_temporaries_are_set();
}

}  // namespace offtrace::bytecode
