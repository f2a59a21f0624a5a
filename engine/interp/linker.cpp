// Links a class. It is put together first and checked afterwards, since its own ancestry can decide
// a check.
//
// Only the first error shows, so both steps keep PHP's order: the members of traits, the parent,
// the abstract methods of traits, and then each interface. Of one base, PHP checks the properties,
// then the constants and then the methods, each in the order in which the base came by them.
#include "engine/interp/linker.h"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "engine/interp/machine.h"

namespace offtrace::interp {
namespace {

using bytecode::ClassDeclaration;
using runtime::ClassConstant;
using runtime::Magic;
using runtime::Visibility;
using Answer = Compatibility::Answer;

// A constructor is free to differ from its parent's, unless one up the line is abstract.
const Callable* abstract_constructor_of(const Class& cls) {
  for (auto interface = cls.interfaces.rbegin(); interface != cls.interfaces.rend(); ++interface) {
    if (const Callable* constructor = (*interface)->magic(Magic::Construct)) return constructor;
  }
  for (const Class* ancestor = &cls; ancestor != nullptr; ancestor = ancestor->parent) {
    const Callable* constructor = ancestor->magic(Magic::Construct);
    if (constructor != nullptr && constructor->is_abstract) return constructor;
  }
  return nullptr;
}

// The class and its ancestors. A class has its own members before those that it inherits, but one
// of PHP's own has them after.
std::vector<const Class*> lineage_of(const Class& cls) {
  std::vector<const Class*> lineage;
  for (const Class* each = &cls; each != nullptr; each = each->parent) lineage.push_back(each);
  std::reverse(std::ranges::find_if(lineage, &Class::is_builtin), lineage.end());
  return lineage;
}

// These three give a class's members in PHP's order.
std::vector<const Property*> properties_of(const Class& cls) {
  std::vector<const Property*> found;
  for (const Class* source : lineage_of(cls)) {
    for (const Property& property : source->own_properties) {
      if (cls.find_property(property.name) == &property) found.push_back(&property);
    }
  }
  return found;
}

std::vector<const ClassConstant*> constants_of(const Class& cls) {
  std::vector<const ClassConstant*> found;
  const auto add_from = [&](const Class* source) {
    for (const ClassConstant& constant : source->own_constants) {
      const auto entry = cls.constants.find(constant.name);
      if (entry != cls.constants.end() && entry->second == &constant) found.push_back(&constant);
    }
  };
  for (const Class* source : lineage_of(cls)) add_from(source);
  std::ranges::for_each(cls.interfaces, add_from);
  return found;
}

std::vector<const Callable*> methods_of(const Class& cls) {
  std::vector<const Callable*> found;
  std::unordered_set<const Callable*> seen;
  for (const Class* source : lineage_of(cls)) {
    for (const Callable* method : source->added_methods) {
      if (cls.find_method(method->name) == method && seen.insert(method).second)
        found.push_back(method);
    }
  }
  return found;
}

std::string capitalized(std::string_view word) {
  return static_cast<char>(word[0] - 'a' + 'A') + std::string(word.substr(1));
}

// How a method fits one that it overrides.
struct Fit {
  std::string problem;      // empty if there is none
  bool is_unknown = false;  // the answer needs a class that is not declared
  bool is_advice = false;   // PHP only warns
};

class Linker {
 public:
  Linker(Machine& machine, const ClassDeclaration& declaration, Class& cls, bool may_wait)
      : machine_(machine), declaration_(declaration), cls_(cls), may_wait_(may_wait) {}

  // False if it has to wait.
  bool link() {
    const Class* parent =
        declaration_.parent.empty() ? nullptr : &require(declaration_.parent, Class::Kind::Class);
    std::vector<const Class*> traits;
    for (const std::string& name : declaration_.traits) traits.push_back(&require_trait(name));
    std::vector<const Class*> interfaces;
    for (const std::string& name : declaration_.interfaces)
      interfaces.push_back(&require(name, Class::Kind::Interface));

    if (parent != nullptr && can_be_extended(*parent)) cls_.inherit(*parent);
    for (const ClassConstant& constant : declaration_.constants) cls_.add_constant(constant);
    for (const Property& property : declaration_.properties) cls_.add_property(property);
    for (const Function* method : declaration_.methods) {
      cls_.add_method(method->name, machine_.classes().copy_for(*method, &cls_));
    }
    use_traits(machine_, declaration_, cls_, traits);
    if (parent != nullptr) extend(*parent);
    for (const Override& pair : use_abstract_methods(machine_, declaration_, cls_, traits))
      checks_.emplace_back([this, pair] { check_override(pair); });
    implement_all(interfaces);
    if (cls_.magic(Magic::ToString) != nullptr && cls_.kind != Class::Kind::Trait) {
      const Class& stringable = *machine_.find_class("Stringable");
      if (!cls_.is_a(stringable)) implement(stringable);
    }

    if (may_wait_ && parent != nullptr && has_to_wait_for(*parent)) return false;
    for (const Check& check : checks_) check();
    check_abstract_methods();
    for (const Check& check : late_checks_) check();
    return true;
  }

 private:
  using Check = std::function<void()>;

  template <typename... Parts>
  [[noreturn]] void reject(fmt::format_string<Parts...> format, Parts&&... parts) const {
    runtime::fatal(fmt::format(format, std::forward<Parts>(parts)...), declaration_.line);
  }

  const Class& require(const std::string& name, Class::Kind kind) {
    if (const Class* found = machine_.find_class(name)) return *found;
    machine_.error("{} \"{}\" not found", capitalized(noun_for(kind)), name);
  }

  const Class& require_trait(const std::string& name) {
    const Class& trait = require(name, Class::Kind::Trait);
    if (trait.kind == Class::Kind::Trait) return trait;
    machine_.error("{} cannot use {} - it is not a trait", cls_.display_name(), trait.name);
  }

  static bool can_be_extended(const Class& parent) {
    return parent.kind == Class::Kind::Class && !parent.is_final;
  }

  void extend(const Class& parent) {
    if (!can_be_extended(parent)) {
      reject("Class {} cannot extend {}{} {}", cls_.display_name(), parent.is_final ? "final " : "",
             noun_for(parent.kind), parent.name);
    }
    for (const Property* inherited : properties_of(parent)) {
      if (const Property* property = replacement_of(*inherited))
        checks_.emplace_back([=, this] { check_property(*property, *inherited); });
    }
    compare_constants(parent);
    compare_methods(parent);
    // They stand before those that abstract methods of traits and interfaces will add.
    std::ranges::copy(methods_of(parent), std::back_inserter(cls_.added_methods));
  }

  // One that the parent has needs only its constants checked. One that an earlier interface brings
  // is checked again in full.
  void implement_all(std::span<const Class* const> interfaces) {
    std::vector<const Class*> added;
    for (const Class* interface : interfaces) {
      const bool is_interface = interface->kind == Class::Kind::Interface;
      if (is_interface && cls_.is_a(*interface)) {
        compare_constants(*interface);
        continue;
      }
      const bool is_repeated = std::ranges::find(added, interface) != added.end();
      checks_.emplace_back([=, this] { check_interface(*interface, is_repeated); });
      if (is_interface) added.push_back(interface);
    }
    for (const Class* interface : added) implement(*interface);
  }

  void check_interface(const Class& interface, bool is_repeated) const {
    if (interface.kind != Class::Kind::Interface) {
      reject("{} cannot implement {} - it is not an interface", cls_.display_name(),
             interface.name);
    }
    if (is_repeated) {
      reject("{} {} cannot implement previously implemented interface {}",
             capitalized(noun_for(cls_.kind)), cls_.display_name(), interface.name);
    }
  }

  void implement(const Class& interface) {
    compare_constants(interface);
    compare_methods(interface);
    if (interface.is_throwable && !cls_.is_throwable && cls_.kind == Class::Kind::Class) {
      checks_.emplace_back([this] {
        reject("Class {} cannot implement interface Throwable, extend Exception or Error instead",
               cls_.display_name());
      });
    }
    cls_.add_interface(interface);
  }

  void compare_constants(const Class& base) {
    for (const ClassConstant* inherited : constants_of(base)) {
      const auto found = cls_.constants.find(inherited->name);
      if (found == cls_.constants.end() || found->second == inherited) continue;
      checks_.emplace_back([=, this, own = found->second] { check_constant(*own, *inherited); });
    }
  }

  void compare_methods(const Class& base) {
    for (const Override& pair : overrides_of(base))
      checks_.emplace_back([this, pair] { check_override(pair); });
  }

  std::vector<Override> overrides_of(const Class& base) const {
    std::vector<Override> overrides;
    for (const Callable* inherited : methods_of(base)) {
      const Callable* method = cls_.find_method(inherited->name);
      if (method != nullptr && method != inherited) overrides.push_back({method, inherited});
    }
    return overrides;
  }

  const Property* replacement_of(const Property& inherited) const {
    const Property* property = cls_.find_property(inherited.name);
    return property != &inherited && inherited.visibility != Visibility::Private ? property
                                                                                 : nullptr;
  }

  // Before it links a class early, PHP looks for the first method that does not plainly fit, or
  // else the first property's type. The class waits only if that one needs an undeclared class.
  bool has_to_wait_for(const Class& parent) const {
    for (const Override& pair : overrides_of(parent)) {
      const Fit fit = fit_of(pair);
      if (!fit.problem.empty() && !fit.is_advice) return fit.is_unknown;
    }
    for (const Property* inherited : properties_of(parent)) {
      const Property* property = replacement_of(*inherited);
      if (property == nullptr || !inherited->type.is_declared()) continue;
      const Answer answer = compare_property_types(machine_, cls_, *property, *inherited).answer;
      if (answer != Answer::Yes) return answer == Answer::Unknown;
    }
    return false;
  }

  std::string visibility_problem(const std::string& member, Visibility needed, const Class& base,
                                 std::string_view noun = "class") const {
    return fmt::format("Access level to {} must be {} (as in {} {}){}", member, name_of(needed),
                       noun, base.display_name(), needed == Visibility::Public ? "" : " or weaker");
  }

  void check_constant(const ClassConstant& constant, const ClassConstant& inherited) const {
    const std::string mine = fmt::format("{}::{}", constant.owner->display_name(), constant.name);
    const std::string theirs = fmt::format("{}::{}", inherited.owner->name, constant.name);
    if (inherited.visibility == Visibility::Private) return;
    if (inherited.is_final) reject("{} cannot override final constant {}", mine, theirs);
    if (constant.owner != &cls_) {
      reject("{} {} inherits both {} and {}, which is ambiguous", capitalized(noun_for(cls_.kind)),
             cls_.display_name(), mine, theirs);
    }
    if (constant.visibility > inherited.visibility) {
      reject("{}", visibility_problem(mine, inherited.visibility, *inherited.owner,
                                      noun_for(inherited.owner->kind)));
    }
  }

  void check_property(const Property& property, const Property& inherited) {
    const Class& base = *inherited.owner;
    const std::string mine = fmt::format("{}::${}", cls_.display_name(), property.name);
    if (inherited.is_final)
      reject("Cannot override final property {}::${}", base.name, property.name);
    if (property.is_static != inherited.is_static) {
      reject("Cannot redeclare {}static {}::${} as {}static {}", property.is_static ? "non " : "",
             base.name, property.name, property.is_static ? "" : "non ", mine);
    }
    if (property.visibility > inherited.visibility) {
      reject("{}", visibility_problem(mine, inherited.visibility, base));
    }
    const Answer answer = compare_property_types(machine_, cls_, property, inherited).answer;
    if (answer == Answer::Yes) return;
    if (!inherited.type.is_declared()) {
      reject("Type of {} must be omitted to match the parent definition in class {}", mine,
             base.name);
    }
    fail(fmt::format("Type of {} must be {} (as in class {})", mine,
                     inherited.type.to_string({&base}), base.name),
         declaration_.line, answer == Answer::Unknown);
  }

  // PHP puts off a comparison that needs an undeclared class until all else is checked.
  void fail(const std::string& problem, std::uint32_t line, bool is_unknown) {
    if (!is_unknown) runtime::fatal(problem, line);
    late_checks_.emplace_back([=] { runtime::fatal(problem, line); });
  }

  std::uint32_t line_of(const Callable& method) const {
    return method.builtin == nullptr ? static_cast<const Function&>(method).line
                                     : declaration_.line;
  }

  void check_override(const Override& pair) {
    const Fit fit = fit_of(pair);
    if (fit.is_advice) {
      machine_.report_at(runtime::Level::Deprecated, fit.problem, line_of(*pair.method));
    } else if (!fit.problem.empty()) {
      fail(fit.problem, line_of(*pair.method), fit.is_unknown);
    }
  }

  Fit fit_of(Override pair) const {
    const Callable& method = *pair.method;
    const Callable& overridden = *pair.overridden;
    const bool is_constructor = runtime::same_name(method.name, "__construct");
    if (overridden.visibility == Visibility::Private && !overridden.is_abstract &&
        !is_constructor) {
      return {};
    }
    const auto theirs = [&] {
      return fmt::format("{}::{}()", overridden.scope->name, method.name);
    };
    const std::string_view owner = method.scope->display_name();
    if (overridden.is_final) return {"Cannot override final method " + theirs()};
    if (method.is_static != overridden.is_static) {
      return {fmt::format("Cannot make {}static method {} {}static in class {}",
                          method.is_static ? "non " : "", theirs(), method.is_static ? "" : "non ",
                          owner)};
    }
    if (method.is_abstract && !overridden.is_abstract) {
      return {
          fmt::format("Cannot make non abstract method {} abstract in class {}", theirs(), owner)};
    }
    if (is_constructor && !overridden.is_abstract) {
      pair.overridden = abstract_constructor_of(*overridden.scope);
      if (pair.overridden == nullptr) return {};
    }
    if (!pair.is_of_trait && method.visibility > overridden.visibility) {
      return {visibility_problem(method.qualified_name() + "()", overridden.visibility,
                                 *pair.overridden->scope)};
    }
    return fit_of_signature(pair);
  }

  Fit fit_of_signature(const Override& pair) const {
    const Compatibility compatibility = compare_signatures(machine_, cls_, pair);
    if (compatibility.answer == Answer::Yes) return {};
    const std::string mine = describe_signature(*pair.method, pair.method->scope);
    const std::string theirs =
        describe_signature(*pair.overridden, pair.is_of_trait ? &cls_ : pair.overridden->scope);
    if (compatibility.answer == Answer::Unknown) {
      return {.problem =
                  fmt::format("Could not check compatibility between {} and {}, because class {} "
                              "is not available",
                              mine, theirs, compatibility.missing_class),
              .is_unknown = true};
    }
    // The return types of PHP's own methods are only advice so far.
    if (!compatibility.only_result_differs || pair.overridden->builtin == nullptr)
      return {fmt::format("Declaration of {} must be compatible with {}", mine, theirs)};
    return {.problem = fmt::format(
                "Return type of {} should either be compatible with {}, or the "
                "#[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the "
                "notice",
                mine, theirs),
            .is_advice = true};
  }

  void check_abstract_methods() const {
    constexpr std::size_t kListed = 3;
    if (cls_.kind != Class::Kind::Class) return;
    std::vector<const Callable*> missing = methods_of(cls_);
    std::erase_if(missing, [](const Callable* method) { return !method->is_abstract; });
    // No descendant could supply a private one, which a trait may ask for.
    if (cls_.is_abstract) {
      std::erase_if(missing, [](const Callable* method) {
        return method->visibility != Visibility::Private;
      });
    }
    if (missing.empty()) return;
    std::string list;
    for (std::size_t index = 0; index < missing.size() && index <= kListed; ++index) {
      list +=
          (index > 0 ? ", " : "") + (index < kListed ? missing[index]->qualified_name() : "...");
    }
    const std::string_view methods = missing.size() == 1 ? "method" : "methods";
    if (cls_.is_abstract || declaration_.is_anonymous()) {
      reject("Class {} must implement {} abstract {} ({})", cls_.display_name(), missing.size(),
             methods, list);
    }
    reject(
        "Class {0} contains {1} abstract {2} and must therefore be declared abstract or implement "
        "the remaining {2} ({3})",
        cls_.name, missing.size(), methods, list);
  }

  Machine& machine_;
  const ClassDeclaration& declaration_;
  Class& cls_;
  bool may_wait_;
  std::vector<Check> checks_;
  std::vector<Check> late_checks_;
};

}  // namespace

std::string_view noun_for(Class::Kind kind) {
  static constexpr std::array kNouns = {"class", "interface", "trait"};
  return kNouns[static_cast<int>(kind)];
}

std::unique_ptr<Class> link_class(Machine& machine, const ClassDeclaration& declaration,
                                  bool may_wait) {
  auto cls = std::make_unique<Class>();
  cls->name = declaration.name;
  cls->kind = declaration.kind;
  cls->line = declaration.line;
  cls->is_abstract = declaration.is_abstract;
  cls->is_final = declaration.is_final;
  return Linker(machine, declaration, *cls, may_wait).link() ? std::move(cls) : nullptr;
}

}  // namespace offtrace::interp
