#include "engine/interp/class_table.h"

#include "engine/interp/machine.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {

using bytecode::ClassDeclaration;

const Class* ClassTable::find_if_supported(std::string_view name) {
  name = runtime::without_root(name);
  if (const auto found = classes_.find(name); found != classes_.end()) return found->second.get();
  std::unique_ptr<Class> builtin = runtime::make_builtin_class(machine_, name);
  if (builtin == nullptr) return nullptr;
  return (classes_[std::string(name)] = std::move(builtin)).get();
}

const Class* ClassTable::find(std::string_view name) {
  const Class* cls = find_if_supported(name);
  if (cls == nullptr && runtime::php_has_class(runtime::without_root(name))) {
    runtime::refuse(fmt::format("the class {}", name));
  }
  return cls;
}

const Class& ClassTable::closure_class() {
  if (closure_class_ == nullptr) closure_class_ = find("Closure");
  return *closure_class_;
}

void ClassTable::declare_early() {
  for (const ClassDeclaration& declaration : machine_.program().classes) {
    if (declaration.is_top_level && declaration.interfaces.empty() && declaration.traits.empty() &&
        (declaration.parent.empty() || find(declaration.parent) != nullptr)) {
      declare(declaration);
    }
  }
}

const Class& ClassTable::declare(const ClassDeclaration& declaration) {
  const bool is_anonymous = declaration.name.find('\0') != std::string::npos;
  if (const auto found = declared_.find(&declaration); found != declared_.end()) {
    if (declaration.is_top_level || is_anonymous) return *found->second;
  }
  if (classes_.contains(declaration.name) || runtime::php_has_class(declaration.name)) {
    runtime::refuse("a class that is declared twice", declaration.line);
  }
  std::unique_ptr<Class> cls = link_class(machine_, declaration);
  declared_[&declaration] = cls.get();
  return *(classes_[declaration.name] = std::move(cls));
}

const Value& ClassTable::force(runtime::LazyValue& lazy, const Class& owner) {
  if (lazy.initializer == nullptr) return lazy.value;
  struct Reset {
    bool& flag;
    ~Reset() { flag = false; }
  } const reset{lazy.running = true};
  const Function& initializer = in_scope(static_cast<const Function&>(*lazy.initializer), &owner);
  lazy.value = machine_.call_function({Value::address(&initializer), Value::address(&owner)}, {});
  lazy.initializer = nullptr;
  return lazy.value;
}

void ClassTable::initialize(const Class& cls) {
  if (cls.initialized) return;
  if (cls.parent != nullptr) initialize(*cls.parent);
  for (const runtime::ClassConstant& constant : cls.own_constants) force(constant.lazy, cls);
  for (const Property& property : cls.own_properties) {
    if (property.initial.initializer == nullptr) continue;
    force(property.initial, cls);
    if (!coerce(machine_, property.initial.value, property.type, true, {&cls})) {
      runtime::refuse("a property whose initial value has the wrong type");
    }
  }
  cls.initialized = true;
}

const Value& ClassTable::constant(const Class& cls, std::string_view name, const Class* scope) {
  const auto found = cls.constants.find(name);
  if (found == cls.constants.end()) {
    machine_.error("Undefined constant {}::{}", cls.display_name(), name);
  }
  const runtime::ClassConstant& constant = *found->second;
  if (!is_accessible(constant.visibility, constant.owner, scope)) {
    machine_.error("Cannot access {} constant {}::{}", name_of(constant.visibility),
                   cls.display_name(), name);
  }
  if (constant.lazy.running) runtime::refuse("a class constant that refers to itself");
  return force(constant.lazy, *constant.owner);
}

const Function& ClassTable::in_scope(const Function& function, const Class* scope) {
  if (function.scope == scope) return function;
  const Function*& copy = scoped_[{&function, scope}];
  if (copy == nullptr) copy = &copy_for(function, scope);
  return *copy;
}

Function& ClassTable::copy_for(const Function& function, const Class* scope) {
  Function& copy = copies_.emplace_back(function);
  copy.scope = scope;
  for (Instruction& instruction : copy.code) {
    instruction.cache = {};
    instruction.countdown = 0;
  }
  for (Value& value : copy.static_values) value.clear();
  return copy;
}

}  // namespace offtrace::interp
