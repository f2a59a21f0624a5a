// `foreach`. An iterator is what it goes over, the position of the next entry, and a state:
// the number of the object that a loop by reference is going over.
//
//   by value      the array or the object itself, so later changes to an array go to a copy
//   by reference  a reference to the variable, which may come to hold something else; the position
//                 that counts is in Context::loops_by_reference, where builtins can move it
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {

using bytecode::kIterated;
using bytecode::kIteratorPosition;
using bytecode::kIteratorState;

namespace {

void warn_not_iterable(Machine& machine, const Value& subject) {
  machine.warn("foreach() argument must be of type array|object, {} given", value_name(subject));
}

// Moves `position` to the entry, if there is one more.
Value* next_element(const Array& array, Array::Position& position) {
  position = array.skip_gaps(position);
  return position < array.end_position() ? &array.value_at(position) : nullptr;
}

}  // namespace

void Machine::start_iteration(const Instruction& instruction) {
  const bool by_reference = instruction.extra != 0;
  Value subject = by_reference ? take(instruction.a) : read(instruction.a);
  const Type type = subject.deref().type();
  Value* iterator = &slot(instruction.result);
  if (type != Type::Array && type != Type::Object) {
    warn_not_iterable(*this, subject.deref());
    subject = Value::null();
  } else if (by_reference) {
    loops_by_reference[iterator] = {.variable = &subject.make_reference()};
  }
  iterator[kIterated].initialize(std::move(subject));
  iterator[kIteratorPosition].initialize(Value::integer(0));
  iterator[kIteratorState].initialize(Value::integer(0));
}

bool Machine::next_value(const Instruction& instruction) {
  Value* iterator = &slot(instruction.a);
  const Value& subject = iterator[kIterated];
  if (subject.is(Type::Reference)) return next_reference(instruction);
  auto position = static_cast<Array::Position>(iterator[kIteratorPosition].as_int());
  const Value* found = nullptr;
  if (subject.is(Type::Array)) {
    found = next_element(*subject.as_array(), position);
  } else if (subject.is(Type::Object)) {
    found = next_property(*subject.as_object(), position, false);
  }
  if (found == nullptr) return false;
  iterator[kIteratorPosition] = Value::integer(position + 1);
  give(instruction, found->deref());
  return true;
}

bool Machine::next_reference(const Instruction& instruction) {
  Value* iterator = &slot(instruction.a);
  Value& subject = iterator[kIterated].deref();
  Loop& loop = loops_by_reference[iterator];
  Value* found = nullptr;
  if (subject.is(Type::Array)) {
    // As in PHP, a copy that is taken during the loop gets the later references too.
    const bool is_same = loop.mark != 0 && subject.as_array()->iteration_mark() == loop.mark;
    Array& array = is_same ? *subject.as_array() : subject.mutable_array();
    if (array.iteration_mark() == 0) array.set_iteration_mark(++last_iteration_mark_);
    // In an array that has taken the first one's place, the loop goes on from the cursor.
    const bool has_started = iterator[kIteratorPosition].as_int() != 0;
    if (array.iteration_mark() != loop.mark) loop.position = has_started ? array.cursor() : 0;
    loop.mark = array.iteration_mark();
    found = next_element(array, loop.position);
  } else if (subject.is(Type::Object)) {
    const std::int64_t id = subject.as_object()->id;
    if (iterator[kIteratorState].as_int() != id) loop.position = 0;
    iterator[kIteratorState] = Value::integer(id);
    found = next_property(*subject.as_object(), loop.position, true);
  } else {
    warn_not_iterable(*this, subject);
  }
  if (found == nullptr) return false;
  iterator[kIteratorPosition] = Value::integer(++loop.position);
  give(instruction, Value::share(&found->make_reference()));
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
  // A cast from an array can give a dynamic property the mangled name of a private one.
  Value name = object.dynamic_properties.as_array()->key_at(position - declared.size()).to_value();
  if (!name.text().starts_with('\0')) return name;
  return Value::string(runtime::unmangle(name.text()).name);
}

}  // namespace offtrace::interp
