#include "engine/runtime/object.h"

#include <algorithm>
#include <memory>

#include "engine/runtime/heap.h"

namespace offtrace::runtime {
namespace {

// The typed property that constrains the reference in this slot, if there is one.
inline const Property* constraining_property(const Object& object, std::size_t slot) {
  if (!object.slots()[slot].is(Type::Reference) || object.cls->is_closure) return nullptr;
  const Property* property = object.cls->slots[slot];
  return property->type.is_declared() ? property : nullptr;
}

// The caller fills the slots.
[[gnu::always_inline]] inline Object* allocate_header(const Class& cls, std::uint32_t slot_count) {
  Heap& heap = Heap::current();
  heap.collect_if_due();
  auto* object = new (heap.allocate(sizeof(Object) + slot_count * sizeof(Value))) Object;
  object->cls = &cls;
  object->slot_count = slot_count;
  object->id = heap.enlist(object);
  return object;
}

}  // namespace

std::string_view name_of(Visibility visibility) {
  if (visibility == Visibility::Public) return "public";
  return visibility == Visibility::Protected ? "protected" : "private";
}

std::string Callable::qualified_name() const {
  return scope == nullptr ? name : std::string(scope->display_name()) + "::" + name;
}

void Class::inherit(const Class& base) {
  parent = &base;
  is_throwable = base.is_throwable;
  allows_dynamic_properties = base.allows_dynamic_properties;
  interfaces = base.interfaces;
  slots = base.slots;
  properties = base.properties;
  methods = base.methods;
  magic_methods = base.magic_methods;
  for (const auto& [constant_name, constant] : base.constants) {
    if (constant->visibility != Visibility::Private) constants[constant_name] = constant;
  }
}

void Class::add_interface(const Class& interface) {
  if (is_a(interface)) return;
  interfaces.push_back(&interface);
  is_throwable = is_throwable || interface.is_throwable;
  constants.insert(interface.constants.begin(), interface.constants.end());
  for (const Callable* method : interface.added_methods) {
    if (find_method(method->name) == nullptr) add_method(method->name, *method);
  }
  for (const Class* inherited : interface.interfaces) add_interface(*inherited);
}

const Property& Class::add_property(Property property) {
  Property& added = own_properties.emplace_back(std::move(property));
  const Property* inherited = find_property(added.name);
  const bool overrides = inherited != nullptr && inherited->visibility != Visibility::Private;
  added.owner = this;
  added.root = overrides ? inherited->root : this;
  if (!added.is_static) {
    added.slot = overrides && !inherited->is_static ? inherited->slot : slots.size();
    slots.resize(std::max<std::size_t>(slots.size(), added.slot + 1));
    slots[added.slot] = &added;
  }
  properties[added.name] = &added;
  return added;
}

const ClassConstant& Class::add_constant(ClassConstant constant) {
  ClassConstant& added = own_constants.emplace_back(std::move(constant));
  added.owner = this;
  constants[added.name] = &added;
  return added;
}

void Class::add_method(std::string_view method_name, const Callable& method) {
  methods[std::string(method_name)] = &method;
  added_methods.push_back(&method);
  if (!method_name.starts_with("__")) return;
  for (std::size_t index = 0; index < kMagicNames.size(); ++index) {
    if (same_name(method_name, kMagicNames[index])) magic_methods[index] = &method;
  }
}

bool Class::is_a(const Class& other) const {
  for (const Class* ancestor = this; ancestor != nullptr; ancestor = ancestor->parent) {
    if (ancestor == &other) return true;
  }
  return other.kind == Kind::Interface &&
         std::find(interfaces.begin(), interfaces.end(), &other) != interfaces.end();
}

bool Class::is_a(std::string_view other_name) const {
  for (const Class* ancestor = this; ancestor != nullptr; ancestor = ancestor->parent) {
    if (same_name(ancestor->name, other_name)) return true;
  }
  return std::any_of(interfaces.begin(), interfaces.end(), [&](const Class* interface) {
    return same_name(interface->name, other_name);
  });
}

const Property* Class::find_property(std::string_view property_name) const {
  const auto found = properties.find(property_name);
  return found == properties.end() ? nullptr : found->second;
}

const Callable* Class::find_method(std::string_view method_name) const {
  const auto found = methods.find(method_name);
  return found == methods.end() ? nullptr : found->second;
}

bool is_accessible(Visibility visibility, const Class* owner, const Class* scope) {
  if (visibility == Visibility::Public || scope == owner) return true;
  return visibility == Visibility::Protected && scope != nullptr &&
         (scope->is_a(*owner) || owner->is_a(*scope));
}

Value Object::allocate(const Class& cls, std::uint32_t slot_count) {
  Object* object = allocate_header(cls, slot_count);
  std::uninitialized_default_construct_n(object->slots().data(), slot_count);
  return Value::adopt(object);
}

Value Object::instantiate(const Class& cls) {
  Object* object = allocate_header(cls, cls.slots.size());
  Value* slot = object->slots().data();
  for (const Property* property : cls.slots) new (slot++) Value(property->initial.value);
  return Value::adopt(object);
}

Value Object::clone() const {
  Value result = allocate(*cls, slot_count);
  Object& copy = *result.as_object();
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Value& value = slots()[slot];
    copy.slots()[slot] = value.for_copy();
    // A closure's own variable must go on keeping what is stored in it.
    if (cls->is_closure && value.is(Type::Reference)) copy.slots()[slot].make_reference();
    if (const Property* property = constraining_property(copy, slot)) {
      value.as_reference()->constrain(*property);
    }
  }
  if (dynamic_properties.is_defined()) {
    copy.dynamic_properties = dynamic_properties.as_array()->copy();
  }
  return result;
}

void Object::release_members() {
  dynamic_properties.clear();
  for (Value& value : slots()) {
    if (!value.is_counted()) continue;
    if (value.is(Type::Reference)) [[unlikely]] {
      if (const Property* property = constraining_property(*this, &value - slots().data()))
        value.as_reference()->unconstrain(*property);
    }
    value.clear();
  }
}

void Object::destroy() {
  release_members();
  Heap& heap = Heap::current();
  if (id != 0) heap.strike(id);
  heap.free(this, sizeof(Object) + slot_count * sizeof(Value));
}

std::vector<Object::Field> Object::fields() const {
  std::vector<Field> result;
  for (const Property* property : cls->slots) {
    result.push_back({Value::string(property->name), slots()[property->slot], property});
  }
  if (dynamic_properties.is_defined()) {
    for (const Array::Entry entry : *dynamic_properties.as_array()) {
      result.push_back({entry.key.to_value(), entry.value, nullptr});
    }
  }
  return result;
}

bool Object::shows(const Field& field, const Class* scope) const {
  const Property* own =
      scope != nullptr && cls->is_a(*scope) ? scope->find_property(field.name.text()) : nullptr;
  if (own != nullptr && own->owner == scope && own->visibility == Visibility::Private &&
      !own->is_static) {
    return field.property == own;
  }
  const Property* property = field.property;
  return property == nullptr || (property->visibility != Visibility::Private &&
                                 is_accessible(property->visibility, property->root, scope));
}

}  // namespace offtrace::runtime
