// Reading, writing and removing the elements of arrays.
//
// A warning can run an error handler that changes the array. So a write first gets all its warnings
// out, about the container and then the key, and only then looks for the element.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {
namespace {

using runtime::Key;
using runtime::kNoNextIndex;

bool is_quiet(Fetch fetch) {
  return fetch == Fetch::Quiet || fetch == Fetch::Isset || fetch == Fetch::Empty;
}

}  // namespace

// Gives an int or a string.
Value Machine::array_key(const Value& key, Fetch fetch) {
  switch (key.type()) {
    case Type::Int:
    case Type::String: return key;
    case Type::Bool: return Value::integer(key.as_int());
    case Type::Float: return Value::integer(to_int_implicitly(*this, key.as_float()));
    case Type::Null:
      if (fetch != Fetch::Unset) {
        deprecate("Using null as an array offset is deprecated, use an empty string instead");
      }
      return Value::string("");
    default:
      if (fetch == Fetch::Isset || fetch == Fetch::Empty) {
        type_error("Cannot access offset of type {} in isset or empty", type_name(key));
      }
      type_error("Cannot {} offset of type {} on array", fetch == Fetch::Unset ? "unset" : "access",
                 type_name(key));
  }
}

void Machine::warn_missing_key(const Value& key) {
  const Key normal = Key::of(key);
  if (normal.name == nullptr) return warn("Undefined array key {}", normal.index);
  warn("Undefined array key \"{}\"", runtime::as_shown(key.text()));
}

void Machine::add_element(const Instruction& instruction) {
  Value value = take(instruction.c);
  Array& array = *slot(instruction.a).as_array();
  if (instruction.b.present()) {
    // An unset variable gets its warning, but not the one for null as a key.
    const Fetch fetch = slot(instruction.b).is_defined() ? Fetch::Write : Fetch::Unset;
    array.at(Key::of(array_key(read(instruction.b), fetch))) = std::move(value);
  } else if (!array.append(std::move(value))) {
    error("{}", kNoNextIndex);
  }
}

void Machine::add_elements(const Instruction& instruction) {
  const bool is_call = instruction.extra != 0;
  Value given = take(instruction.b);
  const bool by_reference = is_call && given.is(Type::Reference);
  Value& source = given.deref();
  if (!source.is(Type::Array)) {
    raise(
        is_call || source.is(Type::Object) ? "TypeError" : "Error",
        fmt::format("Only arrays and Traversables can be unpacked, {} given", value_name(source)));
  }
  charge_elements(source.as_array()->size());
  Array& array = *slot(instruction.a).as_array();
  for (const Array::Entry entry : by_reference ? source.mutable_array() : *source.as_array()) {
    if (by_reference) entry.value.make_reference();
    const Value& value = by_reference ? entry.value : entry.value.for_copy();
    if (entry.key.name == nullptr) {
      if (!array.append(value)) error("{}", kNoNextIndex);
    } else if (is_call) {
      runtime::refuse("named arguments");
    } else {
      array.at(entry.key) = value;
    }
  }
}

Value Machine::read_element(const Instruction& instruction) {
  const Fetch fetch = instruction.fetch();
  if (!instruction.b.present()) error("Cannot use [] for reading");  // in `$f($a[])`
  const bool is_unset = !slot(instruction.a).is_defined();
  const Value container = is_unset && is_quiet(fetch) ? Value::null() : read(instruction.a);
  const Value given = read(instruction.b);
  if (container.is(Type::Array)) {
    const Value key = array_key(given, fetch);
    if (const Value* element = container.as_array()->find(Key::of(key))) return element->deref();
    if (!is_quiet(fetch)) warn_missing_key(key);
  } else if (container.is(Type::Object)) {
    error("Cannot use object of type {} as array", type_name(container));
  } else if (fetch == Fetch::List) {
    if (container.is_set()) warn("Cannot use {} as array", type_name(container));
  } else if (container.is(Type::String)) {
    return read_character(container, given, fetch);
  } else if (fetch == Fetch::Read) {
    warn("Trying to access array offset on {}", value_name(container));
  }
  return Value::null();
}

// Makes the container an array if PHP would, and says whether it is one now. If not, it is a
// string, or there is nothing to unset.
bool Machine::prepare_container(const Instruction& instruction, Fetch fetch) {
  Value& holder = place(instruction.a);
  if (holder.deref().is(Type::Array)) return true;
  if (holder.deref().is(Type::String)) return false;
  if (holder.deref().is(Type::Object)) {
    error("Cannot use object of type {} as array", type_name(holder.deref()));
  }
  const bool is_false = holder.deref().is(Type::Bool) && !holder.deref().as_bool();
  if (holder.deref().is_set() && !is_false) {
    error("{}", fetch == Fetch::Unset ? "Cannot unset offset in a non-array variable"
                                      : "Cannot use a scalar value as an array");
  }
  if (!holder.is_defined() && fetch != Fetch::Write && instruction.a.is(Operand::Kind::Variable)) {
    warn_undefined(instruction.a);
  }
  if (fetch != Fetch::Unset) {
    if (holder.is(Type::Reference)) {
      for (auto* link = holder.as_reference()->constraints; link != nullptr; link = link->next) {
        if (link->property->type.admits(Type::Array)) continue;
        type_error("Cannot auto-initialize an array inside a reference held by {}",
                   describe(*link->property));
      }
    }
    holder.deref() = Value::empty_array();
  }
  // On its way to a place, PHP converts what is behind a reference without a word.
  const bool finds_place =
      instruction.opcode == Opcode::ElementPlace ||
      (instruction.opcode == Opcode::UpdateElement && is_step(instruction.operation()));
  if (is_false && !(finds_place && holder.is(Type::Reference)))
    without_throwing([&] { deprecate("Automatic conversion of false to array is deprecated"); });
  return fetch != Fetch::Unset;
}

// Gives an int or a string, or Undefined for `[]`.
Value Machine::prepare_key(const Instruction& instruction, Fetch fetch) {
  if (!instruction.b.present()) return {};
  Value key = array_key(read(instruction.b), fetch);
  const Value& container = place(instruction.a).deref();
  if (fetch == Fetch::ReadWrite && container.is(Type::Array) &&
      container.as_array()->find(Key::of(key)) == nullptr) {
    warn_missing_key(key);
  }
  return key;
}

Array& Machine::own_container(const Instruction& instruction) {
  Value& container = place(instruction.a).deref();
  if (!container.is(Type::Array)) runtime::refuse("an array that is replaced while it is written");
  return own_array(container);
}

// Adds the element if it is missing. For `[]`, sets `key` to the one that it got.
Value* Machine::locate_element(const Instruction& instruction, Value& key) {
  Array& array = own_container(instruction);
  if (key.is_defined()) return &array.at(Key::of(key));
  if (!array.append(Value::null())) error("{}", kNoNextIndex);
  key = array.key_at(array.end_position() - 1).to_value();
  return &array.value_at(array.end_position() - 1);
}

void Machine::reject_string_offset(const Instruction& instruction, std::string_view message) {
  if (!instruction.b.present()) error("[] operator not supported for strings");
  const bool unsets =
      instruction.opcode == Opcode::ElementPlace && instruction.fetch() == Fetch::Unset;
  string_offset(read(instruction.b), unsets ? Fetch::Unset : Fetch::Write);
  error("{}", message);
}

Value Machine::element_place(const Instruction& instruction) {
  static constexpr std::array<std::string_view, 3> kStringErrors = {
      "Cannot use string offset as an array", "Cannot use string offset as an object",
      "Cannot create references to/from string offsets"};
  const Fetch fetch = instruction.fetch();
  Value* element = nullptr;
  if (prepare_container(instruction, fetch)) {
    Value key = prepare_key(instruction, fetch == Fetch::Unset ? Fetch::Write : fetch);
    element = fetch == Fetch::Unset ? own_container(instruction).find(Key::of(key))
                                    : locate_element(instruction, key);
  } else if (place(instruction.a).deref().is(Type::String)) {
    reject_string_offset(instruction, kStringErrors[instruction.extra]);
  } else {
    read(instruction.b);
  }
  return Value::address(element != nullptr ? element : &(scratch_place_ = Value::null()));
}

Value Machine::assign_element(const Instruction& instruction) {
  if (!prepare_container(instruction, Fetch::Write)) return assign_character(instruction);
  Value key = prepare_key(instruction, Fetch::Write);
  Value value = read(instruction.c);
  return assign(*locate_element(instruction, key), std::move(value));
}

Value Machine::update_element(const Instruction& instruction) {
  if (!prepare_container(instruction, Fetch::ReadWrite)) {
    reject_string_offset(instruction, is_step(instruction.operation())
                                          ? "Cannot increment/decrement string offsets"
                                          : "Cannot use assign-op operators with string offsets");
  }
  Value key = prepare_key(instruction, Fetch::ReadWrite);
  const Value right = read(instruction.c);
  return update(
      instruction, [&] { return locate_element(instruction, key); }, right);
}

void Machine::unset_element(const Instruction& instruction) {
  if (Value& container = place(instruction.a).deref();
      container.is(Type::Array) && slot(instruction.b).is(Type::Int))
    return own_array(container).remove(slot(instruction.b).as_int());
  if (prepare_container(instruction, Fetch::Unset)) {
    Value key;
    const auto prepare = [&] { key = prepare_key(instruction, Fetch::Unset); };
    slot(instruction.b).deref().is(Type::Float) ? without_throwing(prepare) : prepare();
    own_container(instruction).remove(Key::of(key));
    return;
  }
  read(instruction.b);
  if (place(instruction.a).deref().is(Type::String)) error("Cannot unset string offsets");
}

}  // namespace offtrace::interp
