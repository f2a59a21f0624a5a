// The properties of objects: visibility, dynamic properties and the magic accessors.
#include <algorithm>

#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {

using runtime::Key;
using runtime::Magic;
using runtime::Visibility;

namespace {

// PHP says nothing if a test, or a magic accessor, might make sense of the name.
bool complains_of_static(const Class& cls, const Instruction& access) {
  switch (access.opcode) {
    case Opcode::AssignProperty: return cls.magic(Magic::Set) == nullptr;
    case Opcode::UnsetProperty: return cls.magic(Magic::Unset) == nullptr;
    case Opcode::ReadProperty:
      return access.fetch() == Fetch::Read && cls.magic(Magic::Get) == nullptr;
    default: return cls.magic(Magic::Get) == nullptr;
  }
}

}  // namespace

// One property of one object, as the running code sees it.
struct Machine::Member : PropertyLookup {
  Value object;
  Value name;

  const Class& cls() const { return *object.as_object()->cls; }
  // Null if it has no value, or may not be seen from here.
  Value* find() const {
    if (is_denied) return nullptr;
    if (property != nullptr) {
      Value& value = object.as_object()->slots()[property->slot];
      return value.is_defined() ? &value : nullptr;
    }
    const Value& table = object.as_object()->dynamic_properties;
    return table.is_defined() ? table.as_array()->find(Key::named(name.as_string())) : nullptr;
  }
  // A typed property that was never set is not "missing" to the magic accessors; one that was
  // unset is. An unset slot says so in its payload.
  bool is_fresh() const {
    return !is_denied && property != nullptr && property->type.is_declared() &&
           object.as_object()->slots()[property->slot].bits() == 0;
  }
  [[noreturn]] void deny(Machine& machine) const {
    if (property == nullptr) machine.error(R"(Cannot access property starting with "\0")");
    machine.error("Cannot access {} property {}::${}", name_of(property->visibility),
                  cls().display_name(), name.text());
  }
  void warn_undefined(Machine& machine) const {
    machine.warn("Undefined property: {}::${}", cls().display_name(),
                 runtime::as_shown(name.text()));
  }
  // The slot, made if need be.
  Value& create(Machine& machine) const {
    if (is_denied) deny(machine);
    if (property != nullptr) return object.as_object()->slots()[property->slot];
    if (Value* found = find()) return *found;
    if (cls().is_closure) machine.error("Cannot create dynamic property Closure::${}", name.text());
    if (!cls().allows_dynamic_properties) {
      machine.without_throwing([&] {
        machine.deprecate("Creation of dynamic property {}::${} is deprecated",
                          cls().display_name(), runtime::as_shown(name.text()));
      });
    }
    Value& table = object.as_object()->dynamic_properties;
    if (!table.is_defined()) table = Value::empty_array();
    return table.mutable_array().at(Key::named(name.as_string()));
  }
};

PropertyLookup look_up_property(const Class& cls, std::string_view name, const Class* scope) {
  // A class's own private property hides whatever a descendant declares under the same name.
  if (scope != nullptr && scope != &cls && cls.is_a(*scope)) {
    const Property* own = scope->find_property(name);
    if (own != nullptr && own->owner == scope && own->visibility == Visibility::Private &&
        (!own->is_static || cls.find_property(name)->is_static)) {
      return {own};
    }
  }
  const Property* property = cls.find_property(name);
  if (property == nullptr) return {};
  const bool is_private = property->visibility == Visibility::Private;
  if (is_accessible(property->visibility, is_private ? property->owner : property->root, scope)) {
    return {property};
  }
  return is_private && property->owner != &cls ? PropertyLookup() : PropertyLookup{property, true};
}

Machine::Member Machine::find_member(const Instruction& instruction, Value object) {
  const Class& cls = *object.as_object()->cls;
  if (instruction.cache.key == &cls) {
    return {{static_cast<const Property*>(instruction.cache.value)},
            std::move(object),
            slot(instruction.b)};
  }
  Value name = to_string(*this, read(instruction.b));
  PropertyLookup lookup = look_up_property(cls, name.text(), scope());
  if (name.text().starts_with('\0')) lookup.is_denied = true;
  if (lookup.property != nullptr && !lookup.is_denied) {
    if (lookup.property->is_static) {
      lookup.property = nullptr;
      if (complains_of_static(cls, instruction)) {
        report(runtime::Level::Notice,
               fmt::format("Accessing static property {}::${} as non static", cls.display_name(),
                           name.text()));
      }
    } else if (instruction.b.is(Operand::Kind::Constant)) {
      instruction.cache = {&cls, lookup.property};
    }
  }
  return {lookup, std::move(object), std::move(name)};
}

Machine::Member Machine::member_to_change(const Instruction& instruction, std::string_view verb) {
  const Value& holder = place(instruction.a).deref();
  if (holder.is(Type::Object)) return find_member(instruction, holder);
  const std::string holder_name(value_name(holder));
  const bool only_writes =
      instruction.opcode != Opcode::UpdateProperty && instruction.fetch() != Fetch::ReadWrite;
  if (!holder.is_defined() && !only_writes && instruction.a.is(Operand::Kind::Variable)) {
    warn_undefined(instruction.a);
  }
  error("Attempt to {} property \"{}\" on {}", verb, to_string(*this, read(instruction.b)).text(),
        holder_name);
}

bool Machine::has_magic(const Member& member, Magic magic) const {
  if (member.cls().magic(magic) == nullptr || member.is_fresh()) return false;
  return std::none_of(running_magic_.begin(), running_magic_.end(), [&](const RunningMagic& call) {
    return call.object == member.object.as_object() && call.magic == magic &&
           call.name == member.name.text();
  });
}

// Gives a reference if the accessor returns one.
Value Machine::call_magic(const Member& member, Magic magic, const Value& argument) {
  running_magic_.push_back({member.object.as_object(), member.name.text(), magic});
  struct Pop {
    std::vector<RunningMagic>& calls;
    ~Pop() { calls.pop_back(); }
  } const pop{running_magic_};
  const Value arguments[] = {member.name, argument};
  Value result = call_function({Value::address(member.cls().magic(magic)), member.object},
                               {arguments, argument.is_defined() ? 2U : 1U});
  const Property* property = magic == Magic::Get && !member.is_denied ? member.property : nullptr;
  if (property != nullptr &&
      !fits_exactly(*this, result.deref(), property->type, {property->owner})) {
    runtime::refuse("a result of __get that does not have the type of its property");
  }
  return result;
}

Value Machine::read_member(const Member& member, Fetch fetch) {
  if (const Value* value = member.find()) return value->deref();
  if (fetch != Fetch::Read) {
    if (has_magic(member, Magic::Isset)) {
      if (!to_bool(*this, call_magic(member, Magic::Isset).deref())) return Value::null();
      if (fetch == Fetch::Isset) return Value::boolean(true);
    } else if (fetch != Fetch::Quiet) {
      return Value::null();
    }
  }
  if (has_magic(member, Magic::Get)) return call_magic(member, Magic::Get).deref();
  if (fetch != Fetch::Read) return Value::null();
  if (member.is_denied) member.deny(*this);
  if (member.property != nullptr && member.property->type.is_declared()) {
    raise_uninitialized(*member.property);
  }
  member.warn_undefined(*this);
  return Value::null();
}

Value Machine::write_member(const Member& member, Value value) {
  if (member.find() == nullptr && has_magic(member, Magic::Set)) {
    call_magic(member, Magic::Set, value);
    return value;
  }
  return assign(member.create(*this), std::move(value), member.property);
}

// Null if __get has to supply the value.
Value* Machine::locate_member(const Member& member, Fetch fetch) {
  if (Value* value = member.find()) return value;
  if (has_magic(member, Magic::Get)) return nullptr;
  const bool is_typed = member.property != nullptr && member.property->type.is_declared();
  if (Value& value = member.create(*this); is_typed) {
    if (fetch == Fetch::ReadWrite) raise_uninitialized(*member.property);
    return &value;
  }
  member.create(*this) = Value::null();
  if (fetch == Fetch::ReadWrite) without_throwing([&] { member.warn_undefined(*this); });
  return &member.create(*this);
}

Value Machine::read_property(const Instruction& instruction) {
  const Fetch fetch = instruction.fetch();
  const bool is_unset = !slot(instruction.a).is_defined();
  Value object = is_unset && fetch != Fetch::Read ? Value::null() : read(instruction.a);
  if (object.is(Type::Object))
    return read_member(find_member(instruction, std::move(object)), fetch);
  const Value name = read(instruction.b);
  if (fetch == Fetch::Read) {
    warn("Attempt to read property \"{}\" on {}", to_string(*this, name).text(),
         value_name(object));
  }
  return Value::null();
}

Value Machine::property_place(const Instruction& instruction) {
  if (instruction.fetch() == Fetch::Unset && !place(instruction.a).deref().is(Type::Object)) {
    if (instruction.a.is(Operand::Kind::Variable)) read(instruction.a);
    read(instruction.b);
    return Value::address(&(scratch_place_ = Value::null()));
  }
  const Member member = member_to_change(instruction, "modify");
  if (Value* value = locate_member(member, instruction.fetch())) {
    return typed_place(*value, member.property, instruction);
  }
  Value address = supply_place(member);
  // Holding on to the reference would make its other holder look joined to something.
  const bool needs_cell =
      instruction.extra == static_cast<std::uint32_t>(bytecode::PlaceUse::Reference);
  if (needs_cell || !scratch_place_.is_joined() ||
      scratch_place_.as_reference()->constraints != nullptr) {
    return address;
  }
  return Value::address(&std::exchange(scratch_place_, Value::null()).deref());
}

// The address of what __get gives, which is a true place only if that is a reference or an object.
Value Machine::supply_place(const Member& member) {
  Value supplied = call_magic(member, Magic::Get);
  if (!supplied.is(Type::Reference) && !supplied.is(Type::Object)) {
    report(runtime::Level::Notice,
           fmt::format("Indirect modification of overloaded property {}::${} has no effect",
                       member.cls().display_name(), member.name.text()));
  }
  scratch_frame_ = cursor.frame;
  return Value::address(&(scratch_place_ = std::move(supplied)));
}

// Code that runs in the middle of the write must leave the place alone.
void Machine::release_place() {
  if (scratch_frame_ == cursor.frame) scratch_place_ = Value::null();
}

Value Machine::assign_property(const Instruction& instruction) {
  Value value = read(instruction.c);
  return write_member(member_to_change(instruction, "assign"), std::move(value));
}

Value Machine::update_property(const Instruction& instruction) {
  const Value right = read(instruction.c);
  const runtime::Operation operation = instruction.operation();
  const Member member =
      member_to_change(instruction, is_step(operation) ? "increment/decrement" : "assign");
  if (locate_member(member, Fetch::ReadWrite) != nullptr) {
    return update(
        instruction, [&] { return &member.create(*this); }, right, member.property);
  }
  Value old = read_member(member, Fetch::Read);
  if (is_step(operation) && old.type() >= Type::Array && !has_magic(member, Magic::Set)) {
    runtime::refuse("++ or -- on an array or an object from __get, with no __set");
  }
  Value updated = operate(*this, operation, old, right);
  write_member(member, updated);
  return instruction.extra != 0 ? std::move(old) : std::move(updated);
}

void Machine::bind_property(const Instruction& instruction) {
  const Member member = member_to_change(instruction, "modify");
  if (locate_member(member, Fetch::Write) == nullptr) {
    supply_place(member);
    error("Cannot assign by reference to overloaded object");
  }
  if (is_bindable(instruction.c)) {
    bind_typed(member.create(*this), member.property, take(instruction.c));
  } else {
    assign(member.create(*this), take(instruction.c), member.property);
  }
}

void Machine::unset_property(const Instruction& instruction) {
  if (!place(instruction.a).deref().is(Type::Object)) {
    read(instruction.b);
    return;
  }
  const Member member = find_member(instruction, place(instruction.a).deref());
  Value* value = member.find();
  if (value == nullptr && has_magic(member, Magic::Unset)) {
    call_magic(member, Magic::Unset);
  } else if (member.property != nullptr || member.is_denied) {
    Value& declared = member.create(*this);
    if (declared.is(Type::Reference)) declared.as_reference()->unconstrain(*member.property);
    declared = Value::adopt(Type::Undefined, 1);
  } else if (value != nullptr) {
    member.object.as_object()->dynamic_properties.mutable_array().remove(
        Key::named(member.name.as_string()));
  }
}

}  // namespace offtrace::interp
