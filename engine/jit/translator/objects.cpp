// Classes and properties. A guard on an object's class turns a name into a fixed slot.
#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {

using runtime::Class;
using runtime::TypeHint;

Ref Translator::class_of(Ref object) {
  return ir_.load_field(Op::Load, Type::Address, object, layout::kObjectClass, kNoMemory);
}

void Translator::guard_class(Ref object, const Class* cls) {
  ir_.guard(Condition::Equal, class_of(object), ir_.address(cls));
}

// What `static` means in the running frame, which has a class.
Ref Translator::called_class(const Seen& context) {
  const Ref held = stack_.load(stack_.top().base + bytecode::kContextSlot, context.slot);
  return context.is(Type::Object) ? class_of(held) : held;
}

// Guards that an operand from FindClass is the class that it was.
Ref Translator::known_class(Operand operand, const Seen& seen) {
  const Ref cls = ir_.constant(Type::Address, seen.bits);
  ir_.guard(Condition::Equal, slot_value(operand, seen), cls);
  return cls;
}

Cell Translator::object_slot(Ref object, std::uint32_t slot) {
  return {object, layout::kObjectSlots + (std::int64_t{slot} << layout::kValueSizeLog2),
          kProperties};
}

// The recorded step did not throw, so an object that cannot have been converted was of the type.
// For `static`, that holds only as long as the called class is the same too.
bool Translator::can_fit(const TypeHint& hint, const Seen& seen) {
  if (hint.admits(seen.type)) return true;
  if (seen.is(Type::Int)) return hint.admits(Type::Float);
  if (!seen.is(Type::Object)) return false;
  if ((hint.bits & TypeHint::kCallable) != 0) return seen.cls->is_closure;
  return (hint.bits & TypeHint::kString) == 0;
}

Ref Translator::fit(const TypeHint& hint, Ref value, const Seen& seen) {
  if (hint.admits(seen.type)) return value;
  if (seen.is(Type::Int)) return as_float(value);
  guard_class(value, seen.cls);
  return value;
}

// Declared properties that have a value, static or not.
bool Translator::access_property(const Step& step) {
  const Instruction& instruction = *step.pc;
  const Opcode opcode = instruction.opcode;
  const runtime::Property* property = step.property;
  if (property == nullptr) return false;
  const bool assigns = opcode == Opcode::AssignProperty || opcode == Opcode::AssignStatic;
  const bool updates = opcode == Opcode::UpdateProperty || opcode == Opcode::UpdateStatic;
  const bool is_place = opcode == Opcode::PropertyPlace || opcode == Opcode::StaticPlace;
  const bool may_be_unset =
      assigns && (property->is_static || step.a.cls->magic(runtime::Magic::Set) == nullptr);
  if ((!step.target.is_defined() && !may_be_unset) ||
      (assigns && !can_assign(step.target, step.c, property)) ||
      (updates && !can_update(step, step.target, step.c, property))) {
    return false;
  }
  // A place that already holds an array or an object cannot be given a value of the wrong type.
  if (is_place && (instruction.extra == static_cast<std::uint32_t>(bytecode::PlaceUse::Reference)
                       ? step.target.slot != Type::Reference
                       : step.target.slot < Type::Array)) {
    return false;
  }

  Cell cell{ir_.address(&property->initial.value), 0, kLoneCells};
  if (property->is_static) {
    known_class(instruction.a, step.a);
  } else {
    const Ref object = value(instruction.a, step.a);
    guard_class(object, step.a.cls);
    cell = object_slot(object, property->slot);
  }
  const Ref right = value(instruction.c, step.c);
  if (assigns) {
    const bool skips_fit = step.c.is(Type::Int) && compilation_.has(Fault::UncoercedProperty);
    return assign_cell(step, cell, step.target, instruction.c,
                       skips_fit ? right : fit(property->type, right, step.c));
  }
  if (updates) return update_cell(step, cell, step.target, right, step.c);
  if (!is_place) return finish(step, {cell_value(cell, step.target)});
  ir_.check_type(cell, step.target.slot);
  return finish(step, {address_of(cell)});
}

bool Translator::find_class(const Step& step) {
  if (static_cast<bytecode::ClassSource>(step.pc->variant) == bytecode::ClassSource::Static) {
    return finish(step, {called_class(step.target)});
  }
  // A name that is missing now may be declared later.
  if (step.pc->a.is_slot() || step.result.bits == 0) return false;
  return finish(step, {ir_.constant(Type::Address, step.result.bits)});
}

// A constant keeps its value, and so that value's count, until the program ends.
bool Translator::constant_lookup(const Step& step) {
  if (step.pc->b.is_slot()) return false;
  if (step.pc->opcode == Opcode::ClassConstant && !compilation_.has(Fault::LateStaticConstant))
    known_class(step.pc->a, step.a);
  return finish(step, {ir_.constant(step.result.type, step.result.bits)});
}

bool Translator::instance_of(const Step& step) {
  if (!step.a.is_defined()) return false;
  const Ref tested = value(step.pc->a, step.a);
  known_class(step.pc->b, step.b);
  if (step.a.is(Type::Object) && !compilation_.has(Fault::InstanceOfClass))
    guard_class(tested, step.a.cls);
  return finish(step, {ir_.boolean(step.result.bits != 0)});
}

// The recording made one, so the class is ready. A throwable needs the stack as well.
bool Translator::new_object(const Step& step) {
  if (step.result.cls->is_throwable) return false;
  const Ref cls = known_class(step.pc->a, step.a);
  return finish(step, {call_helper(Helper::instantiate, Type::Object, cls), true});
}

bool Translator::clone_object(const Step& step) {
  if (!step.a.is(Type::Object) || step.a.cls->is_closure ||
      step.a.cls->magic(runtime::Magic::Clone) != nullptr)
    return false;
  const Ref object = value(step.pc->a, step.a);
  guard_class(object, step.a.cls);
  return finish(step, {call_helper(Helper::clone, Type::Object, object), true});
}

bool Translator::make_closure(const Step& step) {
  const Ref context = stack_.load(stack_.top().base + bytecode::kContextSlot, step.target.slot);
  const Ref closure = call_helper(Helper::make_closure, Type::Object, ir_.address(step.callee),
                                  context, ir_.integer(static_cast<int>(step.target.slot)));
  return finish(step, {closure, true});
}

// The closure is new, so its slot holds nothing yet.
bool Translator::capture(const Step& step) {
  const bool by_reference = step.pc->fetch() == Fetch::Write;
  if (by_reference ? step.b.slot != Type::Reference : !step.b.is_defined()) return false;
  const Ref closure = slot_value(step.pc->a, step.a);
  const Ref captured = by_reference ? slot_value(step.pc->b, step.b) : value(step.pc->b, step.b);
  ir_.store(object_slot(closure, step.pc->extra), own({captured}).value);
  return true;
}

}  // namespace offtrace::jit
