// `foreach`. An iterator is what it goes over, the position of the next entry, and a state.
//
//   over an array, by value      the array itself, so later changes go to a copy
//   over an array, by reference  a reference to the variable; the state is the mark of its array
//   over an object               the object
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {

using bytecode::kIterated;
using bytecode::kIteratorPosition;
using bytecode::kIteratorState;

void Machine::start_iteration(const Instruction& instruction) {
  const bool by_reference = instruction.extra != 0;
  Value subject = by_reference ? take(instruction.a) : read(instruction.a);
  const Type type = subject.deref().type();
  if (type == Type::Object) {
    subject = subject.deref();
  } else if (type != Type::Array) {
    warn("foreach() argument must be of type array|object, {} given", value_name(subject.deref()));
    subject = Value::null();
  } else if (by_reference) {
    subject.make_reference();
  }
  Value* iterator = &slot(instruction.result);
  iterator[kIterated].initialize(std::move(subject));
  iterator[kIteratorPosition].initialize(Value::integer(0));
  iterator[kIteratorState].initialize(Value::integer(0));
}

bool Machine::next_value(const Instruction& instruction) {
  Value* iterator = &slot(instruction.a);
  Value& subject = iterator[kIterated].deref();
  const bool by_reference = instruction.extra != 0;
  auto position = static_cast<Array::Position>(iterator[kIteratorPosition].as_int());
  Value* found = nullptr;
  if (subject.is(Type::Array)) {
    if (by_reference) {
      Array& array = subject.mutable_array();
      if (array.iteration_mark() == 0) array.set_iteration_mark(++last_iteration_mark_);
      if (array.iteration_mark() != iterator[kIteratorState].as_int()) position = 0;
      iterator[kIteratorState] = Value::integer(array.iteration_mark());
    }
    position = subject.as_array()->skip_gaps(position);
    if (position < subject.as_array()->end_position())
      found = &subject.as_array()->value_at(position);
  } else if (iterator[kIterated].is(Type::Object)) {
    found = next_property(*subject.as_object(), position, by_reference);
  } else if (iterator[kIterated].is(Type::Reference)) {
    runtime::refuse("foreach by reference over a variable that stops being an array");
  }
  if (found == nullptr) return false;
  iterator[kIteratorPosition] = Value::integer(position + 1);
  give(instruction, by_reference ? Value::share(&found->make_reference()) : found->deref());
  return true;
}

// Positions count the declared properties and go on into the dynamic ones.
Value* Machine::next_property(Object& object, Array::Position& position, bool by_reference) {
  const std::vector<const Property*>& declared = object.cls->slots;
  for (; position < declared.size(); ++position) {
    const Property& property = *declared[position];
    Value& value = object.slots()[position];
    const PropertyLookup lookup = look_up_property(*object.cls, property.name, scope());
    if (!value.is_defined() || lookup.is_denied || lookup.property == nullptr ||
        lookup.property->slot != position) {
      continue;
    }
    if (by_reference && property.type.is_declared() && !value.is(Type::Reference)) {
      value.make_reference().constrain(property);
    }
    return &value;
  }
  if (!object.dynamic_properties.is_defined()) return nullptr;
  Array& table = object.dynamic_properties.mutable_array();
  if (table.iteration_mark() == 0) table.set_iteration_mark(++last_iteration_mark_);
  const Array::Position entry = table.skip_gaps(position - declared.size());
  position = entry + declared.size();
  return entry < table.end_position() ? &table.value_at(entry) : nullptr;
}

Value Machine::current_key(const Instruction& instruction) {
  const Value* iterator = &slot(instruction.a);
  const Value& subject = iterator[kIterated].deref();
  const auto position = static_cast<Array::Position>(iterator[kIteratorPosition].as_int() - 1);
  if (subject.is(Type::Array)) return subject.as_array()->key_at(position).to_value();
  const Object& object = *subject.as_object();
  const std::vector<const Property*>& declared = object.cls->slots;
  if (position < declared.size()) return Value::string(declared[position]->name);
  return object.dynamic_properties.as_array()->key_at(position - declared.size()).to_value();
}

}  // namespace offtrace::interp
