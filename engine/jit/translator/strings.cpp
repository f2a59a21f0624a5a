// Strings. One that is a single byte is mostly handled as that byte, and never looked at.
#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"
#include "engine/runtime/heap.h"

namespace offtrace::jit {

Ref Translator::string_length(Ref string) {
  return ir_.load_field(Op::Load, Type::Int, string, layout::kStringLength, kShapes);
}

// The index must be within the string.
Ref Translator::string_byte(Ref string, Ref index) {
  const Ref address = ir_.emit(Op::Offset, Type::Address, string, index);
  return ir_.load_field(Op::LoadByte, Type::Int, address, layout::kStringBytes, kShapes);
}

Ref Translator::character(Ref byte) {
  using runtime::Heap;
  const Ref string = ir_.emit({.op = Op::Offset,
                               .type = Type::String,
                               .a = ir_.address(Heap::current().character(0)),
                               .b = byte,
                               .immediate = std::countr_zero(sizeof(Heap::Character))});
  bytes_[string] = byte;
  return string;
}

// Leaves unless the string has one byte.
Ref Translator::only_byte(Ref string) {
  if (const auto known = bytes_.find(string); known != bytes_.end()) return known->second;
  if (ir_[string].is_constant()) {
    const std::string_view text =
        reinterpret_cast<const runtime::String*>(ir_[string].immediate)->view();
    if (text.size() == 1) return ir_.integer(static_cast<unsigned char>(text[0]));
  }
  const Ref length = string_length(string);
  ir_.guard(Condition::Equal, length, ir_.integer(1));
  return ir_.load_field(Op::LoadByte, Type::Int, string, layout::kStringBytes, kShapes);
}

bool Translator::read_character(const Step& step) {
  if (!step.b.is(Type::Int) || step.b.bits >= step.a.size || step.pc->fetch() == Fetch::List)
    return false;
  const Ref string = value(step.pc->a, step.a);
  const Ref index = value(step.pc->b, step.b);
  ir_.guard(Condition::Below, index, string_length(string));
  return finish(step, {character(string_byte(string, index))});
}

// Only within a string that needs no copy first.
bool Translator::assign_character(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (instruction.opcode != Opcode::AssignElement || step.a.is_shared || !step.b.is(Type::Int) ||
      step.b.bits >= step.a.size || !step.c.is(Type::String) || step.c.size != 1)
    return false;
  const Ref string = value(instruction.a, step.a);
  const Ref index = value(instruction.b, step.b);
  const Ref byte = only_byte(value(instruction.c, step.c));
  stack_.own_borrowed(Type::String);
  if (step.a.slot == Type::String) stack_.flush(slot_of(instruction.a));
  if (!compilation_.has(Fault::SharedStringWrite)) guard_unshared(string);
  ir_.guard(Condition::Below, index, string_length(string));
  call_helper(Helper::set_byte, Type::Int, string, index, byte);
  return finish(step, {character(byte)});
}

bool Translator::concatenate(const Step& step) {
  const auto is_text = [](const Seen& seen) { return seen.is(Type::String) || seen.is(Type::Int); };
  if (!is_text(step.a) || !is_text(step.b)) return false;
  const Ref left = value(step.pc->a, step.a);
  const Ref right = value(step.pc->b, step.b);
  // A left side that is a temporary's alone grows in place.
  if (owns(step.pc->a)) stack_.own_borrowed(Type::String);
  const Held start = take(step.pc->a, left);
  const int operands =
      (step.a.is(Type::Int) ? kLeftIsInt : 0) | (start.is_owned ? kLeftIsOwned : 0) |
      (!start.is_owned && step.pc->variant == bytecode::kWillGrow ? kResultWillGrow : 0) |
      (step.b.is(Type::Int) ? kRightIsInt : 0);
  return finish(
      step,
      {call_helper(Helper::concatenate, Type::String, left, right, ir_.integer(operands)), true});
}

}  // namespace offtrace::jit
