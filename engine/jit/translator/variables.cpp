// Assigning to and updating variables, and the cells that references, arrays and objects hold.
#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"

namespace offtrace::jit {
namespace {

using State = VirtualStack::State;

bool appends_text(const Step& step, const Seen& target, const Seen& right) {
  return step.pc->operation() == Operation::Concat && target.is(Type::String) &&
         (right.is(Type::String) || right.is(Type::Int));
}

}  // namespace

bool Translator::copy(const Step& step) {
  const Operand source = step.pc->a;
  if (!step.a.is_defined()) {
    if (step.pc->opcode != Opcode::Peek) return false;
    slot_value(source, step.a);
    return finish(step, {ir_.null()});
  }
  const bool moves = step.pc->opcode == Opcode::Copy && source.is(Operand::Kind::Temporary);
  return finish(step, take(source, moves ? slot_value(source, step.a) : value(source, step.a)));
}

// Finds out whether the slot owns something that overwriting it must release, and gives that.
Ref Translator::prepare_to_replace(int slot, const Seen& seen) {
  if (stack_.at(slot).state == State::Unknown) {
    if (is_counted(seen.slot)) return stack_.load(slot, seen.slot);
    stack_.check_uncounted(slot);
  }
  return stack_.at(slot).value;
}

// The slot has been prepared. It may have come to own `old` since.
void Translator::replace(int slot, Ref old, Held value, Operand result) {
  const Held released{old, stack_.owns(slot)};
  if (released.is_owned) value = own(value);
  stack_.vacate(slot);
  give(slot, value);
  if (result.present()) stack_.defer(slot_of(result), value.value);
  drop(released);
}

bool Translator::assign_variable(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (!can_assign(step.a, step.b, nullptr)) return false;
  const Ref source = value(instruction.b, step.b);
  const int slot = slot_of(instruction.a);
  const Ref old = prepare_to_replace(slot, step.a);
  if (step.a.slot == Type::Reference) {
    const Seen inner{.held = step.a.type, .type = step.a.type};
    return assign_cell(step, unconstrained_cell(slot_value(instruction.a, step.a)), inner,
                       instruction.b, source);
  }
  if (old != Ref::None && ir_.type_of(old) == Type::Reference) {
    throw Abort{"a variable becomes a reference in the loop"};
  }
  replace(slot, old, take(instruction.b, source), instruction.result);
  return true;
}

bool Translator::update_variable(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (!can_update(step, step.a, step.b, nullptr)) return false;
  const Ref right = value(instruction.b, step.b);
  const Ref held = slot_value(instruction.a, step.a);
  const int slot = slot_of(instruction.a);
  if (step.a.slot == Type::Reference) {
    const Seen inner{.held = step.a.type, .type = step.a.type, .bits = step.a.bits};
    return update_cell(step, unconstrained_cell(held), inner, right, step.b);
  }
  if (appends_text(step, step.a, step.b)) {
    stack_.flush(slot);
    const Ref grown = append_text(Cell::of_slot(slot), right);
    stack_.assume_stored(slot, grown);
    return finish(step, {grown});
  }
  const Ref updated = arithmetic(instruction.operation(), held, right, step.a, step.b);
  stack_.defer(slot, updated);
  return finish(step, {instruction.extra != 0 ? held : updated});
}

// Only of what is a reference already.
bool Translator::take_reference(const Step& step) {
  if (step.a.held != Type::Reference) return false;
  const Ref held = slot_value(step.pc->a, step.a);
  return finish(step,
                {step.a.slot == Type::Address ? ir_.load(cell_at(held), Type::Reference) : held});
}

// The instructions that replace a variable's slot even if it holds a reference.
bool Translator::bind_variable(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (!instruction.a.is(Operand::Kind::Variable)) return false;
  Ref bound = ir_.constant(Type::Undefined, 0);
  if (instruction.opcode == Opcode::Bind) {
    if (step.b.slot != Type::Reference) return false;
    bound = slot_value(instruction.b, step.b);
  } else if (instruction.opcode == Opcode::LoadCaptured) {
    const Ref closure = stack_.load(stack_.top().base + bytecode::kCalleeSlot, Type::Object);
    bound = ir_.load(object_slot(closure, instruction.extra), step.target.slot);
  }
  const int slot = slot_of(instruction.a);
  const Ref old = prepare_to_replace(slot, step.a);
  replace(slot, old, take(instruction.b, bound));
  return true;
}

// A global or a static variable that is a reference already.
bool Translator::lasting_reference(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (!step.has_target || step.target.slot != Type::Reference || instruction.a.present())
    return false;
  if (instruction.opcode != Opcode::GlobalVariable) {
    const runtime::Value& variable = stack_.top().function->static_values[instruction.extra];
    const Ref reference = ir_.load({ir_.address(&variable), 0, kLoneCells}, Type::Reference);
    return instruction.opcode == Opcode::JumpIfStaticReady || finish(step, {reference});
  }
  const InlinedFrame& outermost = stack_.frames().front();
  if (outermost.function == &machine_.program().script()) {
    return finish(step, {stack_.load(outermost.base + instruction.extra, Type::Reference)});
  }
  const runtime::Value& global = machine_.stack().begin()[instruction.extra];
  return finish(step, {ir_.load({ir_.address(&global), 0, kLoneCells}, Type::Reference)});
}

Cell Translator::unconstrained_cell(Ref reference) {
  const Ref constraints =
      ir_.load_field(Op::Load, Type::Address, reference, layout::kReferenceConstraints, kShapes);
  ir_.guard(Condition::Equal, constraints, ir_.address(nullptr));
  return cell_behind(reference);
}

// Where a write to `cell` goes: there, or behind the reference that it holds.
Cell Translator::writable_cell(Cell cell, const Seen& seen) {
  return seen.held == Type::Reference ? unconstrained_cell(ir_.load(cell, Type::Reference)) : cell;
}

bool Translator::can_assign(const Seen& target, const Seen& source,
                            const runtime::Property* property) {
  return source.is_defined() && !target.is_constrained &&
         (property == nullptr || can_fit(property->type, source));
}

// `value` has been read from `source`, and fitted to the cell's declared type.
bool Translator::assign_cell(const Step& step, Cell cell, const Seen& target, Operand source,
                             Ref value) {
  cell = writable_cell(cell, target);
  const bool same_type = target.is(ir_.type_of(value));
  Held old;
  if (is_counted(target.type)) {
    old = {ir_.load(cell, target.type), true};
  } else if (same_type || cell.memory == kProperties) {  // where Undefined may mean __set
    ir_.check_type(cell, target.type);
  } else {
    ir_.check_uncounted(cell);
  }
  ir_.store(cell, own(take(source, value)).value, same_type);
  finish(step, {value});
  drop(old);
  return true;
}

bool Translator::can_update(const Step& step, const Seen& target, const Seen& right,
                            const runtime::Property* property) {
  if (target.is_constrained) return false;
  if (appends_text(step, target, right)) return true;
  const Type result = arithmetic_result(step.pc->operation(), target, right);
  return result != Type::Undefined && (property == nullptr || property->type.admits(result));
}

bool Translator::update_cell(const Step& step, Cell cell, const Seen& target, Ref right,
                             const Seen& seen_right) {
  cell = writable_cell(cell, target);
  const Ref old = ir_.load(cell, target.type);
  if (appends_text(step, target, seen_right)) return finish(step, {append_text(cell, right)});
  const Ref updated = arithmetic(step.pc->operation(), old, right, target, seen_right);
  ir_.store(cell, updated, ir_.type_of(updated) == target.type);
  return finish(step, {step.pc->extra != 0 ? old : updated});
}

// The string grows in place if the cell is its only owner.
Ref Translator::append_text(Cell cell, Ref right) {
  stack_.own_borrowed(Type::String);
  const int operands = ir_.type_of(right) == Type::Int ? kRightIsInt : 0;
  return call_helper(Helper::append_text, Type::String, address_of(cell), right,
                     ir_.integer(operands));
}

}  // namespace offtrace::jit
