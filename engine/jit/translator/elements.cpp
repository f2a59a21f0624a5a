// Arrays and strings. A packed array is indexed inline; a hash table is searched by a helper.
#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

using bytecode::kIteratorPosition;
using bytecode::kIteratorState;
using runtime::Array;

bool is_key(const Seen& seen) {
  return seen.is(Type::Int) || seen.is(Type::String);
}

}  // namespace

Ref Translator::array_field(Ref array, int offset) {
  return ir_.load_field(Op::Load32, Type::Int, array, offset, kShapes);
}

Ref Translator::string_length(Ref string) {
  return ir_.load_field(Op::Load, Type::Int, string, layout::kStringLength, kShapes);
}

// The index must be within the string.
Ref Translator::string_byte(Ref string, Ref index) {
  const Ref address = ir_.emit(Op::Offset, Type::Address, string, index);
  return ir_.load_field(Op::LoadByte, Type::Int, address, layout::kStringBytes, kShapes);
}

Ref Translator::character(Ref byte) {
  const Ref string = call_helper(Helper::character, Type::String, byte);
  ir_.guard(Condition::NotEqual, string, ir_.address(nullptr));
  return string;
}

// The index must be within the array.
Cell Translator::packed_element(Ref array, Ref index) {
  const Ref values = ir_.load_field(Op::Load, Type::Address, array, Array::kValuesOffset, kShapes);
  if (const Ir& known = ir_[index]; known.is_constant() && known.immediate >> 24 == 0) {
    return {values, known.immediate << layout::kValueSizeLog2, kElements};
  }
  const Ref address = ir_.emit({.op = Op::Offset,
                                .type = Type::Address,
                                .a = values,
                                .b = index,
                                .immediate = layout::kValueSizeLog2});
  return {address, 0, kElements};
}

// Guards that the element is there, or missing, as it was.
std::optional<Cell> Translator::find_element(const Step& step, Ref array, Ref key) {
  if (step.has_target && step.a.is_packed && step.b.is(Type::Int)) {
    ir_.guard(Condition::Below, key, array_field(array, Array::kPackedSizeOffset));
    return packed_element(array, key);
  }
  const Helper find = step.b.is(Type::Int) ? Helper::find_index : Helper::find_name;
  const Ref address = call_helper(find, Type::Address, array, key);
  ir_.guard(step.has_target ? Condition::NotEqual : Condition::Equal, address,
            ir_.address(nullptr));
  return step.has_target ? std::optional(Cell{address, 0, kElements}) : std::nullopt;
}

bool Translator::read_element(const Step& step) {
  const Fetch fetch = step.pc->fetch();
  const bool may_miss = fetch != Fetch::Read && fetch != Fetch::List;
  const bool in_array = step.a.is(Type::Array) && is_key(step.b) && (step.has_target || may_miss);
  const bool in_string = step.a.is(Type::String) && step.b.is(Type::Int) &&
                         step.b.bits < step.a.size && fetch != Fetch::List;
  if (!in_array && !in_string) return false;
  const Ref container = value(step.pc->a, step.a);
  const Ref key = value(step.pc->b, step.b);
  if (in_string) {
    ir_.guard(Condition::Below, key, string_length(container));
    return finish(step, {character(string_byte(container, key))});
  }
  const std::optional<Cell> cell = find_element(step, container, key);
  return finish(step, {cell ? cell_value(*cell, step.target) : ir_.null()});
}

// Only in an array that needs no copy first.
bool Translator::change_element(const Step& step) {
  const Instruction& instruction = *step.pc;
  const Opcode opcode = instruction.opcode;
  const bool appends = !instruction.b.present();
  if (!step.a.is(Type::Array) || step.a.is_shared ||
      !(appends ? step.a.is_packed : is_key(step.b))) {
    return false;
  }
  if (opcode == Opcode::AssignElement ? !can_assign(step.target, step.c, nullptr)
                                      : !step.has_target) {
    return false;
  }
  if (opcode == Opcode::UpdateElement && !can_update(step, step.target, step.c, nullptr))
    return false;
  // An array that is stored into itself is read only after the element has been added.
  if (step.c.is(Type::Array) && !instruction.c.is(Operand::Kind::Temporary) &&
      step.c.bits == step.a.bits) {
    return false;
  }

  const Ref array = value(instruction.a, step.a);
  const Ref key = value(instruction.b, step.b);
  const Ref right = value(instruction.c, step.c);
  if (step.c.is(Type::Array)) ir_.guard(Condition::NotEqual, right, array);
  stack_.own_borrowed(Type::Array);
  if (step.a.slot == Type::Array) stack_.flush(slot_of(instruction.a));
  if (opcode != Opcode::UpdateElement || step.a.held != Type::Reference ||
      !compilation_.has(Fault::SharedArrayUpdate)) {
    ir_.guard(Condition::Equal,
              ir_.load_field(Op::Load32, Type::Int, array, layout::kCount, kCounts),
              ir_.integer(1));
  }
  if (appends) guard_packed(array);
  const std::optional<Cell> cell = appends ? std::nullopt : find_element(step, array, key);
  if (!cell) return fill_new_element(step, array, key, right);
  if (opcode == Opcode::ElementPlace) return finish(step, {address_of(*cell)});
  if (opcode == Opcode::UpdateElement) return update_cell(step, *cell, step.target, right, step.c);
  return assign_cell(step, *cell, step.target, instruction.c, right);
}

void Translator::guard_packed(Ref array) {
  const Ref index = ir_.load_field(Op::Load, Type::Address, array, Array::kIndexOffset, kShapes);
  ir_.guard(Condition::Equal, index, ir_.address(nullptr));
}

// The element is known to be missing, so nothing is left to check once it has been added.
bool Translator::fill_new_element(const Step& step, Ref array, Ref key, Ref value) {
  Helper add = Helper::add_last;
  if (key != Ref::None) add = ir_.type_of(key) == Type::Int ? Helper::add_index : Helper::add_name;
  const Cell cell{call_helper(add, Type::Address, array, key), 0, kElements};
  ir_.store(cell, own(take(step.pc->c, value)).value);
  return finish(step, {value});
}

// The next element of a list that is being built, which nothing else can hold yet.
bool Translator::add_element(const Step& step) {
  if (step.pc->b.present() || !step.a.is_packed || !step.c.is_defined()) return false;
  if (step.c.slot == Type::Reference && step.pc->c.is(Operand::Kind::Temporary)) return false;
  const Ref array = value(step.pc->a, step.a);
  const Ref element = value(step.pc->c, step.c);
  guard_packed(array);
  return fill_new_element(step, array, Ref::None, element);
}

bool Translator::start_iteration(const Step& step) {
  if (step.pc->extra != 0 || !step.a.is(Type::Array)) return false;
  finish(step, take(step.pc->a, value(step.pc->a, step.a)));
  stack_.defer(slot_of(step.pc->result) + kIteratorPosition, ir_.integer(0));
  stack_.defer(slot_of(step.pc->result) + kIteratorState, ir_.integer(0));
  return true;
}

// By value over a packed array, where the position is also the key.
bool Translator::iterate(const Step& step) {
  if (step.a.slot != Type::Array || !step.a.is_packed) return false;
  const Ref array = value(step.pc->a, step.a);
  const int position_slot = slot_of(step.pc->a) + kIteratorPosition;
  const Ref position = stack_.load(position_slot, Type::Int);
  const Ref one = ir_.integer(1);
  if (!compilation_.has(Fault::UnpackedForeach)) guard_packed(array);
  if (step.pc->opcode == Opcode::CurrentKey) {
    return finish(step, {ir_.emit(Op::Subtract, Type::Int, position, one)});
  }
  const Ref size = array_field(array, Array::kPackedSizeOffset);
  if (!step.has_target) {
    ir_.guard(Condition::LessOrEqual, size, position);
    return true;
  }
  ir_.guard(Condition::Below, position, size);
  const Ref element = cell_value(packed_element(array, position), step.target);
  stack_.defer(position_slot, ir_.emit(Op::Add, Type::Int, position, one));
  return finish(step, {element});
}

}  // namespace offtrace::jit
