#include "engine/interp/class_table.h"

#include <algorithm>

#include "engine/interp/linker.h"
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

bool ClassTable::is_relative(std::string_view name) {
  using runtime::same_name;
  return same_name(name, "self") || same_name(name, "parent") || same_name(name, "static");
}

const Class* ClassTable::find_relative(std::string_view name,
                                       const runtime::Context::Caller& caller) {
  if (runtime::same_name(name, "static")) return caller.called_class;
  return is_relative(name) ? runtime::relative_class(name, caller.scope) : find(name);
}

const Class& ClassTable::closure_class() {
  if (closure_class_ == nullptr) closure_class_ = find("Closure");
  return *closure_class_;
}

void ClassTable::declare_early() {
  for (const ClassDeclaration& declaration : machine_.program().classes) {
    if (!declaration.is_top_level || !declaration.interfaces.empty() ||
        !declaration.traits.empty()) {
      continue;
    }
    // This method makes the class implement an interface.
    const auto is_to_string = [](const Function* method) {
      return runtime::same_name(method->name, "__toString");
    };
    if (declaration.kind != Class::Kind::Trait &&
        std::any_of(declaration.methods.begin(), declaration.methods.end(), is_to_string)) {
      continue;
    }
    if (declaration.parent.empty() ? !classes_.contains(declaration.name)
                                   : find(declaration.parent) != nullptr) {
      link(declaration, /*may_wait=*/true);
    }
  }
}

const Class& ClassTable::declare(const ClassDeclaration& declaration) {
  if (const auto found = declared_.find(&declaration); found != declared_.end()) {
    if (declaration.is_top_level || declaration.is_anonymous()) return *found->second;
  }
  return *link(declaration, /*may_wait=*/false);
}

const Class* ClassTable::link(const ClassDeclaration& declaration, bool may_wait) {
  if (classes_.contains(declaration.name) || runtime::php_has_class(declaration.name)) {
    const Class* earlier = find(declaration.name);
    const std::string where =
        fmt::format(" (previously declared in {}:{})", machine_.program().path, earlier->line);
    runtime::fatal(fmt::format("Cannot redeclare {} {}{}", noun_for(earlier->kind), earlier->name,
                               earlier->is_builtin ? "" : where),
                   declaration.line);
  }
  std::unique_ptr<Class> cls = link_class(machine_, declaration, may_wait);
  if (cls == nullptr) return nullptr;
  declared_[&declaration] = cls.get();
  return (classes_[declaration.name] = std::move(cls)).get();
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
  if (copy.original == nullptr) copy.original = &function;
  for (Instruction& instruction : copy.code) {
    instruction.cache = {};
    instruction.countdown = 0;
  }
  for (Value& value : copy.static_values) value.clear();
  return copy;
}

void ClassTable::for_each_value(const std::function<void(const Value&)>& visit) const {
  for (const auto& [name, cls] : classes_) {
    for (const Property& property : cls->own_properties) visit(property.initial.value);
    for (const runtime::ClassConstant& constant : cls->own_constants) visit(constant.lazy.value);
  }
  for (const Function& function : copies_) {
    for (const Value& variable : function.static_values) visit(variable);
  }
}

}  // namespace offtrace::interp
