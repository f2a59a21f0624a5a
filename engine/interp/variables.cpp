// Storing into a slot: through a reference if it holds one, and within its declared type.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {
namespace {

using runtime::Operation;

// The declared type that keeps an int in this slot from overflowing into a float, if any.
const Property* forbids_float(const Value& slot, const Property* property) {
  if (!slot.is(Type::Reference)) {
    return property != nullptr && !property->type.admits(Type::Float) ? property : nullptr;
  }
  for (auto* link = slot.as_reference()->constraints; link != nullptr; link = link->next) {
    if (!link->property->type.admits(Type::Float)) return link->property;
  }
  return nullptr;
}

}  // namespace

std::string describe(const Property& property) {
  return fmt::format("property {}::${} of type {}", property.owner->display_name(), property.name,
                     property.type.to_string({property.owner}));
}

void Machine::fit_to_property(Value& value, const Property& property, bool through_reference) {
  if (value.is(Type::Object) && fits_exactly(*this, value, property.type, {property.owner})) {
    property.last_fitted = value.as_object()->cls;
    return;
  }
  if (!coerce(*this, value, property.type, program_.strict_types, {property.owner})) {
    type_error("Cannot assign {} to {}{}", value_name(value),
               through_reference ? "reference held by " : "", describe(property));
  }
}

// Gives the value as it was stored. `property` is the declared one that `slot` is, if any.
Value Machine::assign(Value& slot, Value value, const Property* property) {
  if (property != nullptr) fit_to_property(value, *property, false);
  if (!slot.is(Type::Reference)) {
    slot = value;
    return value;
  }
  const Value held = slot;  // a conversion can run PHP code
  const auto* constraints = held.as_reference()->constraints;
  if (constraints != nullptr) fit_to_property(value, *constraints->property, true);
  for (auto* link = held.as_reference()->constraints; link != nullptr; link = link->next) {
    if (!fits_exactly(*this, value, link->property->type, {link->property->owner})) {
      runtime::refuse("a reference held by properties of different types");
    }
  }
  held.as_reference()->value = value;
  return value;
}

// The operation can run PHP code that moves the slot, so `locate` is asked again afterwards.
Value Machine::update(const Instruction& instruction, const std::function<Value*()>& locate,
                      const Value& right, const Property* property) {
  const Operation operation = instruction.operation();
  Value& target = locate()->deref();
  if (operation == Operation::Concat && target.is(Type::String) && right.is_int_or_string()) {
    append_text(*this, target, right);
    return instruction.result.present() ? target : Value();
  }
  Value old = target.is_defined() ? target : Value::null();
  Value updated = operate(*this, operation, old, right);
  Value& slot = *locate();
  if (is_step(operation) && old.is(Type::Int) && updated.is(Type::Float)) {
    if (const Property* typed = forbids_float(slot, property)) {
      const bool up = operation == Operation::Increment;
      type_error("Cannot {} {}{} past its {} value", up ? "increment" : "decrement",
                 slot.is(Type::Reference) ? "a reference held by " : "", describe(*typed),
                 up ? "maximal" : "minimal");
    }
  }
  Value stored = assign(slot, std::move(updated), slot.is(Type::Reference) ? nullptr : property);
  return instruction.extra != 0 ? std::move(old) : std::move(stored);
}

Value Machine::assign_variable(const Instruction& instruction) {
  Value value;
  try {
    value = read(instruction.b);
  } catch (const runtime::Thrown&) {
    // The error handler threw at a variable that is not set, and PHP still stores the null.
    without_throwing([&] { assign(slot(instruction.a), Value::null()); });
    throw;
  }

  Value stored = assign(slot(instruction.a), std::move(value));
  if (instruction.variant == bytecode::kCatches && !stored.is(Type::Object))
    runtime::refuse("catching into a reference that a string property holds");
  return stored;
}

Value Machine::update_variable(const Instruction& instruction) {
  const Value right = read(instruction.b);
  Value& variable = slot(instruction.a);
  if (!variable.is_defined()) {
    warn_undefined(instruction.a);
    if (!variable.is_defined()) variable = Value::null();
  }
  return update(
      instruction, [&] { return &variable; }, right);
}

}  // namespace offtrace::interp
