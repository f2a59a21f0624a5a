// Finding the class that an instruction names, and making and cloning objects.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {

using bytecode::ClassSource;

const Class* Machine::resolve_class(const Instruction& instruction) {
  const auto source = static_cast<ClassSource>(instruction.variant);
  const auto use = static_cast<bytecode::ClassUse>(instruction.extra);
  if (source != ClassSource::Operand) {
    static constexpr std::array kWords = {"", "self", "parent", "static"};
    const Class* cls = source == ClassSource::Static ? called_class_of(cursor.frame) : scope();
    const bool wants_name = use == bytecode::ClassUse::ForItsName;
    if (cls == nullptr && wants_name) {
      error(R"(Cannot use "{}" in the global scope)", kWords[instruction.variant]);
    }
    if (cls == nullptr) {
      error(R"(Cannot access "{}" when no class scope is active)", kWords[instruction.variant]);
    }
    if (source == ClassSource::Parent) cls = cls->parent;
    if (cls == nullptr) {
      error(R"(Cannot {} "parent" when current class scope has no parent)",
            wants_name ? "use" : "access");
    }
    if (source != ClassSource::Static) instruction.cache.value = cls;
    return cls;
  }
  if (instruction.cache.value != nullptr) return static_cast<const Class*>(instruction.cache.value);
  const Value name = read(instruction.a);
  if (name.is(Type::Object)) return name.as_object()->cls;
  if (!name.is(Type::String)) error("Class name must be a valid object or a string");
  const bool may_be_missing = use == bytecode::ClassUse::MayBeMissing;
  const Class* cls =
      may_be_missing ? classes_.find_if_supported(name.text()) : find_class(name.text());
  if (cls == nullptr && !may_be_missing)
    error("Class \"{}\" not found", runtime::as_shown(name.text()));
  if (instruction.a.is(Operand::Kind::Constant)) instruction.cache.value = cls;
  return cls;
}

Value Machine::instantiate(const Class& cls) {
  if (cls.kind != Class::Kind::Class) {
    error("Cannot instantiate {} {}", cls.kind == Class::Kind::Trait ? "trait" : "interface",
          cls.name);
  }
  if (cls.is_abstract) error("Cannot instantiate abstract class {}", cls.name);
  if (cls.is_closure) error("Instantiation of class Closure is not allowed");
  classes_.initialize(cls);
  Value object = Object::instantiate(cls);
  if (cls.is_throwable) {
    const std::span<Value> slots = object.as_object()->slots();
    slots[runtime::kThrowableFile] = Value::string(program_.path);
    slots[runtime::kThrowableLine] = Value::integer(current_line());
    slots[runtime::kThrowableTrace] = backtrace();
    charge_steps(slots[runtime::kThrowableTrace].as_array()->size());
  }
  return object;
}

Value Machine::clone(const Value& value) {
  if (!value.is(Type::Object)) {
    type_error("clone(): Argument #1 ($object) must be of type object, {} given",
               value_name(value));
  }
  const Class& cls = *value.as_object()->cls;
  if (cls.is_throwable)
    error("Trying to clone an uncloneable object of class {}", cls.display_name());
  const Callable* hook = cls.magic(runtime::Magic::Clone);
  if (hook != nullptr && !can_call(*hook, hook->name, scope())) {
    error("Call to {} method {}() from {}", name_of(hook->visibility), hook->qualified_name(),
          describe_scope(scope()));
  }
  Value copy = value.as_object()->clone();
  if (hook != nullptr) call_method(copy, *hook, {});
  return copy;
}

}  // namespace offtrace::interp
