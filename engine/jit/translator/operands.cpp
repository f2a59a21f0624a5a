// Reading operands behind type guards, and passing their counts from hand to hand.
#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"

namespace offtrace::jit {

// What the operand itself holds, which may be a reference or an address.
Ref Translator::slot_value(Operand operand, const Seen& seen) {
  if (operand.is(Operand::Kind::Constant))
    return ir_.constant(machine_.program().constant(operand));
  return stack_.load(slot_of(operand), seen.slot);
}

// The value that the operand stands for, borrowed.
Ref Translator::value(Operand operand, const Seen& seen) {
  if (!operand.present()) return Ref::None;
  const Ref own_value = slot_value(operand, seen);
  if (seen.slot == Type::Address && seen.held != Type::Address)
    return cell_value(cell_at(own_value), seen);
  return seen.held == Type::Reference ? ir_.load(cell_behind(own_value), seen.type) : own_value;
}

Ref Translator::cell_value(Cell cell, const Seen& seen) {
  const Ref held = ir_.load(cell, seen.held);
  return seen.held == Type::Reference ? ir_.load(cell_behind(held), seen.type) : held;
}

Cell Translator::cell_behind(Ref reference) {
  return {reference, layout::kReferenceValue, kLoneCells};
}

Cell Translator::cell_at(Ref address) const {
  const auto found = places_.find(address);
  return found != places_.end() ? found->second : Cell{address, 0, kCells};
}

Ref Translator::address_of(Cell cell) {
  const Ref address = ir_.emit(
      {.op = Op::AddressOf, .type = Type::Address, .a = cell.base, .immediate = cell.offset});
  places_[address] = cell;
  return address;
}

// Whether consuming the operand, which has been read, releases something.
bool Translator::owns(Operand operand) const {
  return operand.is(Operand::Kind::Temporary) && stack_.owns(slot_of(operand));
}

// Consumes the operand, and keeps `value`, which was read from it.
Translator::Held Translator::take(Operand operand, Ref value) {
  if (!operand.is(Operand::Kind::Temporary)) return {value};
  const Held whole{stack_.at(slot_of(operand)).value, owns(operand)};
  stack_.vacate(slot_of(operand));
  if (whole.value == value) return whole;
  const Held part = whole.is_owned ? own({value}) : Held{value};
  drop(whole);
  return part;
}

Translator::Held Translator::own(Held held) {
  if (held.is_owned || held.value == Ref::None || !is_counted(ir_.type_of(held.value))) return held;
  ir_.emit({.op = Op::Retain, .a = held.value, .writes = kCounts});
  return {held.value, true};
}

void Translator::drop(Held held) {
  if (!held.is_owned) return;
  // A string owns nothing, so releasing one can only free that very string.
  const bool is_string = ir_.type_of(held.value) == Type::String;
  stack_.own_borrowed(is_string ? std::optional(Type::String) : std::nullopt);
  ir_.emit({.op = Op::Release, .a = held.value, .writes = kCounts});
}

// The slot must own nothing. A reference is never merely borrowed: copying an array looks at
// how many holders its references have.
void Translator::give(int slot, Held held) {
  if (ir_.type_of(held.value) == Type::Reference) held = own(held);
  if (held.is_owned) return stack_.store(slot, held.value);
  stack_.defer(slot, held.value);
}

// Consumes the step's temporaries that are still there, and gives it its result.
bool Translator::finish(const Step& step, Held result) {
  const Instruction& instruction = *step.pc;
  if (!instruction.result.present()) {
    drop(std::exchange(result, {}));
  } else if (owns(instruction.a) || owns(instruction.b) || owns(instruction.c)) {
    result = own(result);
  }
  for (const Operand operand : {instruction.c, instruction.b, instruction.a}) {
    if (operand.is(Operand::Kind::Temporary))
      drop(take(operand, stack_.at(slot_of(operand)).value));
  }
  if (instruction.result.present()) give(slot_of(instruction.result), result);
  return true;
}

}  // namespace offtrace::jit
