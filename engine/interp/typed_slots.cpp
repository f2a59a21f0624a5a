// Static properties, and what they share with declared ones: references that carry a type.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {

using bytecode::PlaceUse;

void Machine::raise_uninitialized(const Property& property) {
  error("Typed {}property {}::${} must not be accessed before initialization",
        property.is_static ? "static " : "", property.owner->display_name(), property.name);
}

// The address of a property's slot, once it is fit for what `instruction` says will be done to it.
Value Machine::typed_place(Value& slot, const Property* property, const Instruction& instruction) {
  if (property == nullptr || !property->type.is_declared() || slot.is(Type::Reference) ||
      instruction.fetch() == Fetch::Unset) {
    return Value::address(&slot);
  }
  const auto use = static_cast<PlaceUse>(instruction.extra);
  const bool becomes_array = !slot.is_set() || (slot.is(Type::Bool) && !slot.as_bool());
  if (use == PlaceUse::Element && becomes_array && !property->type.admits(Type::Array)) {
    type_error("Cannot auto-initialize an array inside {}", describe(*property));
  }
  if (use == PlaceUse::Reference) {
    if (!slot.is_defined() && !property->type.admits(Type::Null)) {
      error("Cannot access uninitialized non-nullable property {}::${} by reference",
            property->owner->display_name(), property->name);
    }
    slot.make_reference().constrain(*property);
  }
  return Value::address(&slot);
}

// A call that returned no reference gets a notice, and its result is only assigned.
bool Machine::is_bindable(Operand source) {
  if (slot(source).is(Type::Reference)) return true;
  report(runtime::Level::Notice, "Only variables should be assigned by reference");
  return false;
}

void Machine::bind_typed(Value& slot, const Property* property, Value reference) {
  if (property != nullptr && property->type.is_declared()) {
    Value value = reference.deref();
    fit_to_property(value, *property, false);
    if (value.type() != reference.deref().type() &&
        reference.as_reference()->constraints != nullptr) {
      runtime::refuse("a reference held by properties of different types");
    }
    reference.deref() = std::move(value);
    if (slot.is(Type::Reference)) slot.as_reference()->unconstrain(*property);
    reference.as_reference()->constrain(*property);
  }
  slot = std::move(reference);
}

// Null only if the fetch is a quiet one.
const Property* Machine::find_static(const Instruction& instruction, Fetch fetch) {
  const Class& cls = *take(instruction.a).as_address<const Class>();
  if (instruction.cache.key == &cls) return static_cast<const Property*>(instruction.cache.value);
  const Value name = to_string(*this, read(instruction.b));
  if (instruction.opcode == Opcode::UnsetStatic) {
    error("Attempt to unset static property {}::${}", cls.display_name(), name.text());
  }
  const Property* property = cls.find_property(name.text());
  const bool is_private =
      property != nullptr && property->visibility == runtime::Visibility::Private;
  if (property != nullptr &&
      !is_accessible(property->visibility, is_private ? property->owner : property->root,
                     scope())) {
    if (fetch != Fetch::Read) return nullptr;
    error("Cannot access {} property {}::${}", name_of(property->visibility), cls.display_name(),
          name.text());
  }
  if (property == nullptr || !property->is_static) {
    if (fetch != Fetch::Read) return nullptr;
    error("Access to undeclared static property {}::${}", cls.display_name(), name.text());
  }
  if (cls.kind == Class::Kind::Trait) runtime::refuse("a trait's static property, used directly");
  classes_.initialize(cls);
  if (instruction.b.is(Operand::Kind::Constant)) instruction.cache = {&cls, property};
  return property;
}

Value Machine::static_operation(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const Fetch fetch = opcode == Opcode::ReadStatic ? instruction.fetch() : Fetch::Read;
  const Property* property = find_static(instruction, fetch);
  if (property == nullptr) return Value::null();
  Value& value = property->initial.value;
  const bool needs_value =
      opcode == Opcode::ReadStatic || opcode == Opcode::UpdateStatic ||
      (opcode == Opcode::StaticPlace && instruction.fetch() == Fetch::ReadWrite);
  if (!value.is_defined() && needs_value) {
    if (fetch != Fetch::Read) return Value::null();
    raise_uninitialized(*property);
  }
  switch (opcode) {
    case Opcode::ReadStatic: return value.deref();
    case Opcode::StaticPlace: return typed_place(value, property, instruction);
    case Opcode::AssignStatic: return assign(value, read(instruction.c), property);
    case Opcode::UpdateStatic:
      return update(
          instruction, [&] { return &value; }, read(instruction.c), property);
    default: break;
  }
  if (!is_bindable(instruction.c)) return assign(value, take(instruction.c), property);
  bind_typed(value, property, take(instruction.c));
  return {};
}

}  // namespace offtrace::interp
