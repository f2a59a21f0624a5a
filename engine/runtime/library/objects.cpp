// Builtins that ask about classes and objects.
#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

// The class of an object, or the one that a string names. Null if there is none.
const Class* class_given(const BuiltinCall& call) {
  if (call[0].is(Type::Object)) return call[0].as_object()->cls;
  return call[0].is(Type::String) ? call.context.find_class(call[0].text()) : nullptr;
}

const Class* class_or_name_given(const BuiltinCall& call) {
  if (!call[0].is(Type::Object) && !call[0].is(Type::String)) call.reject_type(0, "object|string");
  return class_given(call);
}

Value get_class(const BuiltinCall& call) {
  if (call.has(0)) return Value::string(call[0].as_object()->cls->name);
  const Class* scope = call.context.caller().scope;
  if (scope == nullptr)
    call.context.error("get_class() without arguments must be called from within a class");
  call.context.deprecate("Calling get_class() without arguments is deprecated");
  return Value::string(scope->name);
}

Value get_parent_class(const BuiltinCall& call) {
  const Class* cls = call.has(0) ? class_given(call) : call.context.caller().scope;
  if (!call.has(0)) {
    call.context.deprecate("Calling get_parent_class() without arguments is deprecated");
  } else if (cls == nullptr) {
    call.reject(
        0, fmt::format("must be an object or a valid class name, {} given", value_name(call[0])),
        "TypeError");
  }
  return cls == nullptr || cls->parent == nullptr ? failure() : Value::string(cls->parent->name);
}

Value get_called_class(const BuiltinCall& call) {
  const Class* called = call.context.caller().called_class;
  if (called == nullptr)
    call.context.error("get_called_class() must be called from within a class");
  return Value::string(called->name);
}

template <bool kProper>
Value is_a(const BuiltinCall& call) {
  const bool takes_name = call.has(2) ? call.flag(2) : kProper;
  const Class* cls = call[0].is(Type::Object) || takes_name ? class_given(call) : nullptr;
  const std::string_view name = without_root(call[1].text());
  return Value::boolean(cls != nullptr && cls->is_a(name) &&
                        !(kProper && same_name(cls->name, name)));
}

Value method_exists(const BuiltinCall& call) {
  const Class* cls = class_or_name_given(call);
  if (cls == nullptr) return failure();
  if (cls->is_closure && same_name(call[1].text(), "__invoke")) return Value::boolean(true);
  const Callable* method = cls->find_method(call[1].text());
  return Value::boolean(method != nullptr &&
                        (call[0].is(Type::Object) || method->visibility != Visibility::Private ||
                         method->scope == cls));
}

Value property_exists(const BuiltinCall& call) {
  const Class* cls = class_or_name_given(call);
  if (cls == nullptr) return failure();
  const Property* property = cls->find_property(call[1].text());
  if (property != nullptr &&
      (property->visibility != Visibility::Private || property->owner == cls)) {
    return Value::boolean(true);
  }
  if (!call[0].is(Type::Object)) return failure();
  const Object& object = *call[0].as_object();
  if (property != nullptr && !property->is_static &&
      property->owner == call.context.caller().scope) {
    return Value::boolean(object.slots()[property->slot].is_defined());
  }
  return Value::boolean(object.dynamic_properties.is_defined() &&
                        object.dynamic_properties.as_array()->find_name(call[1].text()) != nullptr);
}

Value get_object_vars(const BuiltinCall& call) {
  const Object& object = *call[0].as_object();
  const Class* scope = call.context.caller().scope;
  ArrayBuilder result(call.context);
  for (const Object::Field& field : object.fields()) {
    if (field.value.is_defined() && object.shows(field, scope)) {
      result.set(Key::of(field.name), field.value.for_copy());
    }
  }
  return result.finish();
}

template <Class::Kind kKind>
Value class_exists(const BuiltinCall& call) {
  const Class* cls = class_given(call);
  return Value::boolean(cls != nullptr && cls->kind == kKind);
}

constexpr Row kObjectRows[] = {
    {"get_class(object $object = ?)", get_class},
    {"get_parent_class($object_or_class = ?)", get_parent_class},
    {"get_called_class()", get_called_class},
    {"is_a(mixed $object_or_class, string $class, bool $allow_string = false)", is_a<false>},
    {"is_subclass_of(mixed $object_or_class, string $class, bool $allow_string = true)",
     is_a<true>},
    {"method_exists($object_or_class, string $method)", method_exists},
    {"property_exists($object_or_class, string $property)", property_exists},
    {"get_object_vars(object $object)", get_object_vars},
    {"class_exists(string $class, bool $autoload = true)", class_exists<Class::Kind::Class>},
    {"interface_exists(string $interface, bool $autoload = true)",
     class_exists<Class::Kind::Interface>},
    {"trait_exists(string $trait, bool $autoload = true)", class_exists<Class::Kind::Trait>},
    {"spl_object_id(object $object)",
     [](const BuiltinCall& call) {
       return Value::integer(Heap::current().number_to_show(*call[0].as_object()));
     }},
};

}  // namespace

Table object_functions() {
  return kObjectRows;
}

}  // namespace offtrace::runtime::library
