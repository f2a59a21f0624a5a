#include "engine/bytecode/disassembler.h"

#include <array>

#include "engine/bytecode/flow.h"
#include "engine/runtime/conversions.h"

namespace offtrace::bytecode {
namespace {

std::string variant_text(const Instruction& instruction) {
  static constexpr std::array kFetches = {"",      " quiet", " isset",      " empty",
                                          " list", " write", " read-write", " unset"};
  static constexpr std::array kClassSources = {"", " self", " parent", " static"};
  if (info_of(instruction.opcode).name.starts_with("Update")) {
    return " " + std::string(spelling_of(instruction.operation()));
  }
  if (instruction.opcode == Opcode::Concat)
    return instruction.variant == kWillGrow ? " growing" : "";
  if (instruction.opcode == Opcode::FindClass) return kClassSources[instruction.variant];
  if (instruction.opcode == Opcode::Call)
    return (instruction.variant & kSpreadsLast) != 0 ? " ..." : "";
  return kFetches[instruction.variant];
}

}  // namespace

std::string slot_name(const Function& function, Slot slot) {
  static constexpr std::array kHeader = {"callee", "$this", "call-site", "argument-count"};
  if (slot < kHeaderSlots) return kHeader[slot];
  if (slot < function.variables_end() && !function.variables[slot - kHeaderSlots].empty()) {
    return "$" + function.variables[slot - kHeaderSlots];
  }
  return fmt::format("T{}", slot);
}

std::string disassemble(const Program& program, const Function& function,
                        const Instruction& instruction) {
  std::string text;
  if (instruction.result.present()) text = slot_name(function, instruction.result.index()) + " = ";
  text += std::string(info_of(instruction.opcode).name) + variant_text(instruction);
  for_each_operand(instruction, [&](Operand operand, Role) {
    text += " " + (operand.is_slot() ? slot_name(function, operand.index())
                                     : runtime::brief(program.constant(operand)));
  });
  if (instruction.extra != 0 && instruction.opcode != Opcode::Return) {
    text += fmt::format(" #{}", instruction.extra);
  }
  if (is_jump(instruction.opcode)) {
    text += fmt::format(" -> {:04}", function.offset_of(instruction.target()));
  }
  return text;
}

std::string disassemble(const Program& program) {
  std::string text;
  for (const Function& function : program.functions) {
    if (function.code.empty()) continue;
    text +=
        fmt::format("== bytecode of {}, {} slots\n",
                    function.name.empty() ? "an initializer" : function.name, function.slot_count);
    for (const Instruction& instruction : function.code) {
      text += fmt::format("{:04}  line {:<4} {}\n", function.offset_of(&instruction),
                          instruction.line, disassemble(program, function, instruction));
    }
    for (const Region& region : function.regions) {
      text += fmt::format("      {} {:04}", region.is_silence ? "silence" : "try", region.start);
      if (region.has_catch()) text += fmt::format(" catch {:04}", region.catches);
      if (region.has_finally()) text += fmt::format(" finally {:04}", region.finally);
      text += fmt::format(" end {:04}\n", region.end);
    }
  }
  return text;
}

}  // namespace offtrace::bytecode
