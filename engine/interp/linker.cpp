// Builds a class from its declaration, its parent, its traits and its interfaces.
#include <algorithm>

#include "engine/interp/machine.h"

namespace offtrace::interp {
namespace {

using bytecode::ClassDeclaration;
using runtime::same_name;

class Linker {
 public:
  Linker(Machine& machine, const ClassDeclaration& declaration, Class& cls)
      : machine_(machine), declaration_(declaration), cls_(cls) {}

  void link() {
    if (!declaration_.parent.empty())
      cls_.inherit(require(declaration_.parent, Class::Kind::Class));
    for (const runtime::ClassConstant& constant : declaration_.constants)
      cls_.add_constant(constant);
    for (const Property& property : declaration_.properties) cls_.add_property(property);
    for (const Function* method : declaration_.methods) add_method(*method, method->name);
    for (const std::string& name : declaration_.traits)
      use_trait(require(name, Class::Kind::Trait));
    for (const std::string& name : declaration_.interfaces) {
      cls_.add_interface(require(name, Class::Kind::Interface));
    }
    if (cls_.magic(runtime::Magic::ToString) != nullptr && cls_.kind != Class::Kind::Trait) {
      cls_.add_interface(*machine_.find_class("Stringable"));
    }
    if (cls_.kind == Class::Kind::Class && !cls_.is_abstract) {
      for (const auto& [name, method] : cls_.methods) {
        if (method->is_abstract) refuse("a concrete class with an abstract method");
      }
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& what) const {
    runtime::refuse(what, declaration_.line);
  }

  const Class& require(const std::string& name, Class::Kind kind) {
    static constexpr std::array kNouns = {"Class", "Interface", "Trait"};
    const Class* found = machine_.find_class(name);
    if (found == nullptr)
      machine_.error("{} \"{}\" not found", kNouns[static_cast<int>(kind)], name);
    if (found->kind != kind || found->is_final) refuse("a class that cannot inherit from " + name);
    return *found;
  }

  Function& add_method(const Function& method, const std::string& name) {
    Function& copy = machine_.classes().copy_for(method, &cls_);
    copy.name = name;
    cls_.add_method(name, copy);
    return copy;
  }

  void use_trait(const Class& trait) {
    for (const runtime::ClassConstant& constant : trait.own_constants) cls_.add_constant(constant);
    for (const Property& property : trait.own_properties) {
      const Property* existing = cls_.find_property(property.name);
      if (existing == nullptr || existing->owner != &cls_) cls_.add_property(property);
    }
    for (const auto& [name, method] : trait.methods) {
      use_trait_method(trait, static_cast<const Function&>(*method));
    }
  }

  void use_trait_method(const Class& trait, const Function& method) {
    bool is_excluded = false;
    runtime::Visibility visibility = method.visibility;
    for (const ClassDeclaration::TraitRule& rule : declaration_.trait_rules) {
      if (!same_name(rule.method, method.name)) continue;
      for (const std::string& loser : rule.instead_of) {
        is_excluded = is_excluded || same_name(loser, trait.name);
      }
      if (!rule.instead_of.empty() || (!rule.trait.empty() && !same_name(rule.trait, trait.name))) {
        continue;
      }
      if (rule.alias.empty()) {
        visibility = rule.visibility.value_or(visibility);
      } else {
        import(method, rule.alias, rule.visibility.value_or(method.visibility));
      }
    }
    if (!is_excluded) import(method, method.name, visibility);
  }

  // A trait's method overrides an inherited one, but not the class's own.
  void import(const Function& method, const std::string& name, runtime::Visibility visibility) {
    const Callable* existing = cls_.find_method(name);
    if (existing != nullptr && method.is_abstract) return;
    const auto is_named = [&](const Function* own) { return same_name(own->name, name); };
    if (std::any_of(declaration_.methods.begin(), declaration_.methods.end(), is_named)) return;
    if (existing != nullptr && existing->scope == &cls_ && !existing->is_abstract) {
      refuse("two traits with a method of the same name");
    }
    add_method(method, name).visibility = visibility;
  }

  Machine& machine_;
  const ClassDeclaration& declaration_;
  Class& cls_;
};

}  // namespace

std::unique_ptr<Class> link_class(Machine& machine, const ClassDeclaration& declaration) {
  auto cls = std::make_unique<Class>();
  cls->name = declaration.name;
  cls->kind = declaration.kind;
  cls->is_abstract = declaration.is_abstract;
  cls->is_final = declaration.is_final;
  Linker(machine, declaration, *cls).link();
  return cls;
}

}  // namespace offtrace::interp
