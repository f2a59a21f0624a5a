// Appends instructions to one function, and hands out its temporaries like a stack.
#pragma once

#include <vector>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

// A position in the code that jumps may name before it is known.
struct Label {
  std::optional<Offset> offset;
  std::vector<Offset> waiting;
};

class Emitter {
 public:
  Emitter(Program& program, Function& function) : program_(program), function_(function) {}

 protected:
  // The reference is good until the next instruction is emitted.
  Instruction& emit(Opcode opcode, Operand a = {}, Operand b = {}, Operand c = {});
  // Also gives the instruction a fresh temporary for its result.
  Instruction& emit_value(Opcode opcode, Operand a = {}, Operand b = {}, Operand c = {});
  Instruction& emit_jump(Opcode opcode, Label& label, Operand a = {}, Operand b = {});
  void place(Label& label);
  Offset here() const { return function_.code.size(); }
  Instruction& last() { return function_.code.back(); }

  Operand push_temporary(Slot count = 1);
  Operand to_temporary(Operand value);
  // Leaves `value` in `destination`, by redirecting the instruction that made it where possible.
  void move_into(Operand destination, Operand value);
  void discard(Operand value);
  Operand constant(runtime::Value value) { return program_.add_constant(std::move(value)); }
  Operand constant(std::string_view text) { return constant(runtime::Value::string(text)); }

  Program& program_;
  Function& function_;
  Slot top_ = 0;  // the first free temporary
  // As in PHP, an instruction gets the line of the last node that was entered before it.
  std::uint32_t line_ = 0;

 private:
  bool is_only_definition(Operand value) const;

  Offset last_label_ = 0;
};

}  // namespace offtrace::bytecode
