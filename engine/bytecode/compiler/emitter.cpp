#include "engine/bytecode/compiler/emitter.h"

#include <algorithm>

namespace offtrace::bytecode {
namespace {

bool result_is_optional(Opcode opcode) {
  switch (opcode) {
    case Opcode::Assign:
    case Opcode::AssignElement:
    case Opcode::AssignProperty:
    case Opcode::AssignStatic:
    case Opcode::Update:
    case Opcode::UpdateElement:
    case Opcode::UpdateProperty:
    case Opcode::UpdateStatic:
    case Opcode::Call: return true;
    default: return false;
  }
}

}  // namespace

Instruction& Emitter::emit(Opcode opcode, Operand a, Operand b, Operand c) {
  // The consumed temporaries on top are free again, whichever order they come in.
  while (top_ > function_.variables_end()) {
    const Operand topmost = Operand::temporary(top_ - 1);
    if (a != topmost && b != topmost && c != topmost) break;
    --top_;
  }
  return function_.code.emplace_back(
      Instruction{.opcode = opcode, .a = a, .b = b, .c = c, .line = line_});
}

Instruction& Emitter::emit_value(Opcode opcode, Operand a, Operand b, Operand c) {
  Instruction& instruction = emit(opcode, a, b, c);
  instruction.result = push_temporary();
  return instruction;
}

Instruction& Emitter::emit_jump(Opcode opcode, Label& label, Operand a, Operand b) {
  const Offset from = here();
  Instruction& instruction = emit(opcode, a, b);
  if (label.offset) {
    instruction.jump = static_cast<std::int32_t>(*label.offset - from);
  } else {
    label.waiting.push_back(from);
  }
  return instruction;
}

void Emitter::place(Label& label) {
  label.offset = last_label_ = here();
  for (const Offset from : label.waiting) {
    function_.code[from].jump = static_cast<std::int32_t>(here() - from);
  }
}

Operand Emitter::push_temporary(Slot count) {
  top_ += count;
  function_.slot_count = std::max(function_.slot_count, top_);
  return Operand::temporary(top_ - count);
}

Operand Emitter::to_temporary(Operand value) {
  return value.is(Operand::Kind::Temporary) ? value : emit_value(Opcode::Copy, value).result;
}

bool Emitter::is_only_definition(Operand value) const {
  return value.is(Operand::Kind::Temporary) && last_label_ != here() &&
         function_.code.back().result == value;
}

void Emitter::move_into(Operand destination, Operand value) {
  if (value == destination) return;
  const Slot top = top_;
  (is_only_definition(value) ? last() : emit(Opcode::Copy, value)).result = destination;
  top_ = top;
}

void Emitter::discard(Operand value) {
  if (!value.is(Operand::Kind::Temporary)) return;
  if (result_is_optional(last().opcode) && is_only_definition(value)) {
    last().result = {};
  } else {
    emit(Opcode::Free, value);
  }
}

}  // namespace offtrace::bytecode
