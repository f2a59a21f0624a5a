#include "engine/bytecode/verifier.h"

#include "engine/bytecode/disassembler.h"
#include "engine/bytecode/flow.h"
#include "engine/bytecode/liveness.h"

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

  void check_temporaries_are_set() const {
    const SlotTable unset = find_unset_temporaries(function_);
    for (Offset offset = 0; offset < function_.code.size(); ++offset) {
      for_each_use(function_.code[offset], [&](Slot slot) {
        if (!unset.has(offset, slot)) return;
        fail(offset, fmt::format("reads the undefined slot {}", slot_name(function_, slot)));
      });
    }
  }

 private:
  [[noreturn]] void fail(Offset offset, std::string_view problem) const {
    const Instruction& instruction = function_.code[offset];
    runtime::fail_check(fmt::format("bytecode verifier: after {}, {} {}", pass_,
                                    info_of(instruction.opcode).name, problem),
                        instruction.line);
  }

  const Program& program_;
  const Function& function_;
  std::string_view pass_;
};

}  // namespace

void verify(const Program& program, const Function& function, std::string_view pass) {
  if (function.code.empty()) return;
  const Verifier verifier(program, function, pass);
  verifier.check_operands_and_jumps();
  verifier.check_temporaries_are_set();
}

}  // namespace offtrace::bytecode
