// Arrays. A packed array is indexed inline. So is a hash table, for a key in its run of ints and
// for a literal key that is where it was. For any other key a helper searches it.
#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

using runtime::Array;

bool is_key(const Seen& seen) {
  return seen.is(Type::Int) || seen.is(Type::String);
}

// Whether a literal's element is a value, and not `&$variable`.
bool is_plain_element(const Step& step) {
  return step.c.is_defined() &&
         !(step.c.slot == Type::Reference && step.pc->c.is(Operand::Kind::Temporary));
}

}  // namespace

Ref Translator::array_field(Ref array, int offset) {
  return ir_.load_field(Op::Load32, Type::Int, array, offset, kShapes);
}

// The position must be within the array.
Cell Translator::entry_at(Ref array, Ref position, int size_log2) {
  const Ref values = ir_.load_field(Op::Load, Type::Address, array, Array::kValuesOffset, kShapes);
  if (const Ir& known = ir_[position]; known.is_constant() && known.immediate >> 24 == 0) {
    return {values, known.immediate << size_log2, kElements};
  }
  const Ref address = ir_.emit({.op = Op::Offset,
                                .type = Type::Address,
                                .a = values,
                                .b = position,
                                .immediate = size_log2});
  return {address, 0, kElements};
}

Cell Translator::packed_element(Ref array, Ref index) {
  return entry_at(array, index, layout::kValueSizeLog2);
}

Cell Translator::bucket_at(Ref array, Ref position) {
  return entry_at(array, position, Array::kBucketSizeLog2);
}

Ref Translator::bucket_field(Cell bucket, Type type, int offset) {
  return ir_.load_field(Op::Load, type, bucket.base, bucket.offset + offset, kShapes);
}

// The element's address, or null.
Ref Translator::search(Ref array, Ref key) {
  const Helper find = ir_.type_of(key) == Type::Int ? Helper::find_index : Helper::find_name;
  return call_helper(find, Type::Address, array, key);
}

// Guards that the element is there, or missing, as it was.
std::optional<Cell> Translator::find_element(const Step& step, Ref array, Ref key) {
  if (step.a.is_packed && step.b.is(Type::Int)) {
    if (!step.has_target) guard_packed(array);
    ir_.emit({.op = Op::Guard,
              .a = key,
              .b = array_field(array, Array::kPackedSizeOffset),
              .condition = Condition::Below,
              .expected = step.has_target});
    return step.has_target ? std::optional(packed_element(array, key)) : std::nullopt;
  }
  if (step.is_in_run) {
    const Ref start = ir_.load_field(Op::Load, Type::Int, array, Array::kRunStartOffset, kShapes);
    const Ref position = ir_.emit(Op::SubtractChecked, Type::Int, key, start);
    ir_.guard(Condition::Below, position, array_field(array, Array::kRunSizeOffset));
    return bucket_at(array, position);
  }
  if (step.position) {
    const Ref position = ir_.integer(*step.position);
    guard_packed(array, false);
    ir_.guard(Condition::Below, position, array_field(array, Array::kUsedOffset));
    const Cell bucket = bucket_at(array, position);
    const Ref name = bucket_field(bucket, Type::String, Array::kBucketNameOffset);
    if (compilation_.has(Fault::MovedKey)) {
      ir_.guard(Condition::NotEqual, name, ir_.address(nullptr));
    } else {
      ir_.guard(Condition::Equal, name, key);
    }
    return bucket;
  }
  const Ref address = search(array, key);
  ir_.guard(step.has_target ? Condition::NotEqual : Condition::Equal, address,
            ir_.address(nullptr));
  return step.has_target ? std::optional(Cell{address, 0, kElements}) : std::nullopt;
}

bool Translator::read_element(const Step& step) {
  const Fetch fetch = step.pc->fetch();
  const bool may_miss = fetch != Fetch::Read && fetch != Fetch::List;
  if (!(step.a.is(Type::Array) || step.a.is(Type::Null)) || !is_key(step.b) ||
      (!step.has_target && !may_miss))
    return false;
  const Ref container = value(step.pc->a, step.a);
  const Ref key = value(step.pc->b, step.b);
  if (step.a.is(Type::Null)) return finish(step, {ir_.null()});

  const std::optional<Cell> cell = find_element(step, container, key);
  return finish(step, {cell ? cell_value(*cell, step.target) : ir_.null()});
}

bool Translator::change_element(const Step& step) {
  const Instruction& instruction = *step.pc;
  const Opcode opcode = instruction.opcode;
  const bool appends = !instruction.b.present();
  if (!step.a.is(Type::Array) || !(appends ? step.a.is_packed : is_key(step.b))) {
    return false;
  }
  if (opcode == Opcode::AssignElement ? !can_assign(step.target, step.c, nullptr)
                                      : !step.has_target) {
    return false;
  }
  if (opcode == Opcode::UpdateElement && !can_update(step, step.target, step.c, nullptr))
    return false;
  // An array that is stored into itself is read only after the element has been added.
  if (step.c.is(Type::Array) && step.c.bits == step.a.bits) return false;
  Ref array = value(instruction.a, step.a);
  const Ref key = value(instruction.b, step.b);
  const Ref right = value(instruction.c, step.c);
  if (step.c.is(Type::Array)) ir_.guard(Condition::NotEqual, right, array);
  array = own_array(step, array);
  if (appends) guard_packed(array);
  const std::optional<Cell> cell = appends ? std::nullopt : find_element(step, array, key);
  if (!cell) return fill_new_element(step, array, key, right);
  if (opcode == Opcode::ElementPlace) return finish(step, {address_of(*cell)});
  if (opcode == Opcode::UpdateElement) return update_cell(step, *cell, step.target, right, step.c);
  return assign_cell(step, *cell, step.target, instruction.c, right);
}

bool Translator::unset_element(const Step& step) {
  if (!step.a.is(Type::Array) || !is_key(step.b)) return false;
  const Ref given = value(step.pc->a, step.a);
  const Ref key = value(step.pc->b, step.b);
  const Ref array = own_array(step, given);
  stack_.own_borrowed();
  call_helper(step.b.is(Type::Int) ? Helper::remove_index : Helper::remove_name, Type::Int, array,
              key);
  return finish(step, {});
}

// `array` is what operand a has. Gives the one that may be changed.
Ref Translator::own_array(const Step& step, Ref array) {
  stack_.own_borrowed(Type::Array);
  if (step.a.slot == Type::Array) stack_.flush(slot_of(step.pc->a));
  if (step.a.is_shared) return separate(step);
  if (step.pc->opcode != Opcode::UpdateElement || step.a.held != Type::Reference ||
      !compilation_.has(Fault::SharedArrayUpdate)) {
    guard_unshared(array);
  }
  return array;
}

// Gives the array in operand a, which is its only holder by then. No program can tell that from a
// copy made later, so guards may still follow.
Ref Translator::separate(const Step& step) {
  const int slot = slot_of(step.pc->a);
  const Ref held = slot_value(step.pc->a, step.a);
  Cell cell = step.a.slot == Type::Address ? cell_at(held) : Cell::of_slot(slot);
  if (step.a.held == Type::Reference)
    cell = cell_behind(step.a.slot == Type::Address ? ir_.load(cell, Type::Reference) : held);
  const Ref array = call_helper(Helper::separate, Type::Array, address_of(cell));
  if (step.a.slot == Type::Array) stack_.assume_stored(slot, array);
  return array;
}

void Translator::guard_unshared(Ref container) {
  const Ref count = ir_.load_field(Op::Load32, Type::Int, container, layout::kCount, kCounts);
  ir_.guard(Condition::Equal, count, ir_.integer(1));
}

void Translator::guard_packed(Ref array, bool expected) {
  const Ref index = ir_.load_field(Op::Load, Type::Address, array, Array::kIndexOffset, kShapes);
  ir_.guard(expected ? Condition::Equal : Condition::NotEqual, index, ir_.address(nullptr));
}

void Translator::set_packed_size(Ref array, Ref size) {
  for (const int field : {Array::kSizeOffset, Array::kPackedSizeOffset, Array::kUsedOffset})
    ir_.store_field32(array, field, size);
}

// The array is packed. The new cell has to be filled before any guard.
Cell Translator::append_element(Ref array) {
  const Ref size = array_field(array, Array::kPackedSizeOffset);
  ir_.guard(Condition::Below, size, array_field(array, Array::kCapacityOffset));
  const Cell cell = packed_element(array, size);
  set_packed_size(array, ir_.emit(Op::Add, Type::Int, size, ir_.integer(1)));
  return cell;
}

// The element is known to be missing, so nothing is left to check once it has been added.
bool Translator::fill_new_element(const Step& step, Ref array, Ref key, Ref value) {
  Helper add = Helper::add_last;
  if (key != Ref::None) add = ir_.type_of(key) == Type::Int ? Helper::add_index : Helper::add_name;
  const bool is_next = key == Ref::None || (step.b.is(Type::Int) && step.b.bits == step.a.size);
  if (is_next && step.a.has_room && key != Ref::None)
    ir_.guard(Condition::Equal, key, array_field(array, Array::kPackedSizeOffset));
  const Cell cell = is_next && step.a.has_room
                        ? append_element(array)
                        : Cell{call_helper(add, Type::Address, array, key), 0, kElements};
  ir_.store(cell, own(take(step.pc->c, value)).value);
  return finish(step, {value});
}

bool Translator::new_array(const Step& step) {
  const Ref array = step.pc->a.present()
                        ? call_helper(Helper::copy_array, Type::Array, value(step.pc->a, step.a))
                        : call_helper(Helper::new_array, Type::Array, ir_.integer(step.pc->extra));
  return finish(step, {array, true});
}

// The array is a copy of the same constant every time, so nothing about it needs a guard.
bool Translator::fill_element(const Step& step) {
  if (!is_plain_element(step)) return false;
  const Ref array = value(step.pc->a, step.a);
  const Ref element = value(step.pc->c, step.c);
  const Ref position = ir_.integer(step.pc->extra);
  const Cell cell = step.a.is_packed ? packed_element(array, position) : bucket_at(array, position);
  ir_.store(cell, own(take(step.pc->c, element)).value);
  return true;
}

// The next element of a literal that is being built, which nothing else can hold yet.
bool Translator::add_element(const Step& step) {
  const bool has_key = step.pc->b.present();
  if ((has_key ? !is_key(step.b) || step.has_target : !step.a.is_packed) || !is_plain_element(step))
    return false;
  const Ref array = value(step.pc->a, step.a);
  const Ref element = value(step.pc->c, step.c);
  const Ref key = value(step.pc->b, step.b);
  if (has_key) {
    find_element(step, array, key);
  } else {
    guard_packed(array);
  }
  return fill_new_element(step, array, key, element);
}

}  // namespace offtrace::jit
