// Copies the members of traits into the class that uses them, under its `as` and `insteadof` rules.
#include <algorithm>
#include <set>

#include "engine/interp/linker.h"
#include "engine/interp/machine.h"
#include "engine/runtime/comparison.h"

namespace offtrace::interp {
namespace {

using bytecode::ClassDeclaration;
using runtime::same_name;
using Rule = ClassDeclaration::TraitRule;

class TraitUser {
 public:
  TraitUser(Machine& machine, const ClassDeclaration& declaration, Class& cls,
            std::span<const Class* const> traits)
      : machine_(machine), declaration_(declaration), cls_(cls), traits_(traits) {
    for (const Rule& rule : declaration_.trait_rules) {
      if (rule.instead_of.empty()) {
        aliases_.push_back({&rule, aliased_method(rule)});
      } else {
        add_exclusions(rule);
      }
    }
  }

  std::vector<Override> use_methods(bool are_abstract) {
    for (const Class* trait : traits_) {
      for (const Callable* method : trait->added_methods) {
        if (method->is_abstract == are_abstract && trait->find_method(method->name) == method)
          use_method(static_cast<const Function&>(*method));
      }
    }
    return std::move(overrides_);
  }

  void use_constants_and_properties() {
    for (const Class* trait : traits_) {
      for (const runtime::ClassConstant& constant : trait->own_constants) use_constant(constant);
    }
    for (const Class* trait : traits_) {
      for (const Property& property : trait->own_properties) use_property(property);
    }
  }

 private:
  struct Alias {
    const Rule* rule;
    const Callable* method;
  };

  template <typename... Parts>
  [[noreturn]] void reject(fmt::format_string<Parts...> format, Parts&&... parts) const {
    runtime::fatal(fmt::format(format, std::forward<Parts>(parts)...), declaration_.line);
  }

  const Class& used_trait(const std::string& name) const {
    const Class* trait = machine_.find_class(name);
    if (trait == nullptr) reject("Could not find trait {}", name);
    if (trait->kind != Class::Kind::Trait) {
      reject("Class {} is not a trait, Only traits may be used in 'as' and 'insteadof' statements",
             trait->name);
    }
    if (std::find(traits_.begin(), traits_.end(), trait) == traits_.end()) {
      reject("Required Trait {} wasn't added to {}", trait->name, cls_.display_name());
    }
    return *trait;
  }

  void add_exclusions(const Rule& rule) {
    const Class& winner = used_trait(rule.trait);
    if (winner.find_method(rule.method) == nullptr) {
      reject("A precedence rule was defined for {}::{} but this method does not exist", winner.name,
             rule.method);
    }
    for (const std::string& name : rule.instead_of) {
      const Class& loser = used_trait(name);
      if (!excluded_.emplace(&loser, runtime::lowercase(rule.method)).second) {
        reject(
            "Failed to evaluate a trait precedence ({}). Method of trait {} was defined to be "
            "excluded multiple times",
            rule.method, loser.name);
      }
      if (&loser == &winner) {
        reject(
            "Inconsistent insteadof definition. The method {0} is to be used from {1}, but {1} "
            "is also on the exclude list",
            rule.method, winner.name);
      }
    }
  }

  const Callable* aliased_method(const Rule& rule) const {
    if (!rule.trait.empty()) {
      const Class& trait = used_trait(rule.trait);
      if (const Callable* method = trait.find_method(rule.method)) return method;
      reject("An alias was defined for {}::{} but this method does not exist", trait.name,
             rule.method);
    }
    const Callable* found = nullptr;
    for (const Class* trait : traits_) {
      const Callable* method = trait->find_method(rule.method);
      if (method == nullptr || method == found) continue;
      if (found != nullptr) {
        reject(
            "An alias was defined for method {0}(), which exists in both {1} and {2}. Use {1}::{0} "
            "or {2}::{0} to resolve the ambiguity",
            rule.method, found->scope->name, trait->name);
      }
      found = method;
    }
    if (found != nullptr) return found;
    if (rule.alias.empty()) {
      reject(
          "The modifiers of the trait method {}() are changed, but this method does not exist. "
          "Error",
          rule.method);
    }
    reject("An alias ({}) was defined for method {}(), but this method does not exist", rule.alias,
           rule.method);
  }

  void use_method(const Function& method) {
    const Rule* own_name_rule = nullptr;
    for (const Alias& alias : aliases_) {
      if (alias.method != &method) continue;
      if (alias.rule->alias.empty()) {
        own_name_rule = alias.rule;
      } else {
        import(method, alias.rule->alias, alias.rule);
      }
    }
    if (!excluded_.contains({method.scope, runtime::lowercase(method.name)})) {
      import(method, method.name, own_name_rule);
    }
  }

  // A trait's method overrides an inherited one, but not the class's own.
  void import(const Function& method, const std::string& name, const Rule* rule) {
    const runtime::Visibility visibility =
        rule != nullptr ? rule->visibility.value_or(method.visibility) : method.visibility;
    const Callable* existing = cls_.find_method(name);
    const auto source = sources_.find(existing);
    const bool is_imported = source != sources_.end();
    if (is_imported && source->second->original == method.original &&
        existing->visibility == visibility) {
      return;
    }
    if (existing != nullptr && method.is_abstract) {
      overrides_.push_back({existing, &method, true});
      return;
    }
    if (existing != nullptr && existing->scope == &cls_ && !is_imported) return;
    if (is_imported) {
      reject("Trait method {} has not been applied as {}::{}, because of collision with {}::{}",
             method.qualified_name(), cls_.display_name(), name, source->second->scope->name, name);
    }
    Function& copy = machine_.classes().copy_for(method, &cls_);
    copy.name = name;
    copy.visibility = visibility;
    copy.is_final = copy.is_final || (rule != nullptr && rule->is_final);
    sources_[&copy] = &method;
    cls_.add_method(name, copy);
  }

  bool are_same(const runtime::LazyValue& left, const runtime::LazyValue& right) const {
    if (left.initializer == nullptr && right.initializer == nullptr) {
      return identical(machine_, left.value, right.value);
    }
    if (left.initializer == right.initializer) return true;
    runtime::refuse("a trait's member that is declared again with a computed value",
                    declaration_.line);
  }

  // The class itself, or the first of its traits, that has the member.
  template <typename HasMember>
  [[noreturn]] void reject_clash(const Class& trait, std::string_view member, bool is_own,
                                 HasMember has_member) const {
    const Class& first = is_own ? cls_ : **std::find_if(traits_.begin(), traits_.end(), has_member);
    reject(
        "{} and {} define the same {} in the composition of {}. However, the definition differs "
        "and is considered incompatible. Class was composed",
        first.display_name(), trait.name, member, cls_.display_name());
  }

  template <typename Member>
  static bool declares(const std::vector<Member>& members, const std::string& name) {
    return std::any_of(members.begin(), members.end(),
                       [&](const Member& member) { return member.name == name; });
  }

  void use_constant(const runtime::ClassConstant& constant) {
    const std::string& name = constant.name;
    const auto found = cls_.constants.find(name);
    if (found == cls_.constants.end() || found->second->owner != &cls_) {
      cls_.add_constant(constant);
    } else if (const runtime::ClassConstant& existing = *found->second;
               existing.visibility != constant.visibility ||
               existing.is_final != constant.is_final || !are_same(existing.lazy, constant.lazy)) {
      reject_clash(*constant.owner, fmt::format("constant ({})", name),
                   declares(declaration_.constants, name),
                   [&](const Class* trait) { return trait->constants.contains(name); });
    }
  }

  void use_property(const Property& property) {
    const std::string& name = property.name;
    const Property* existing = cls_.find_property(name);
    if (existing == nullptr || existing->owner != &cls_) {
      cls_.add_property(property);
    } else if (existing->visibility != property.visibility ||
               existing->is_static != property.is_static ||
               !same_name(existing->type.to_string(), property.type.to_string()) ||
               !are_same(existing->initial, property.initial)) {
      reject_clash(*property.owner, fmt::format("property (${})", name),
                   declares(declaration_.properties, name),
                   [&](const Class* trait) { return trait->properties.contains(name); });
    }
  }

  Machine& machine_;
  const ClassDeclaration& declaration_;
  Class& cls_;
  std::span<const Class* const> traits_;
  std::vector<Override> overrides_;
  std::vector<Alias> aliases_;
  std::set<std::pair<const Class*, std::string>> excluded_;
  std::map<const Callable*, const Function*> sources_;  // of the methods imported so far
};

}  // namespace

void use_traits(Machine& machine, const ClassDeclaration& declaration, Class& cls,
                std::span<const Class* const> traits) {
  TraitUser user(machine, declaration, cls, traits);
  user.use_methods(/*are_abstract=*/false);
  user.use_constants_and_properties();
}

std::vector<Override> use_abstract_methods(Machine& machine, const ClassDeclaration& declaration,
                                           Class& cls, std::span<const Class* const> traits) {
  return TraitUser(machine, declaration, cls, traits).use_methods(/*are_abstract=*/true);
}

}  // namespace offtrace::interp
