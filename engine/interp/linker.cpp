// Links a class. It is put together first and checked afterwards, since its own ancestry can decide
// a check.
#include "engine/interp/linker.h"

#include <algorithm>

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

// The abstract methods that `cls` has from `source` and its ancestors, in the order PHP lists them.
void collect_abstract(const Class& cls, const Class& source, std::vector<const Callable*>& found) {
  const auto collect = [&](bool own) {
    for (const Callable* method : source.added_methods) {
      if ((method->scope == &source) == own && method->is_abstract &&
          cls.find_method(method->name) == method) {
        found.push_back(method);
      }
    }
  };
  collect(true);
  if (source.parent != nullptr) collect_abstract(cls, *source.parent, found);
  collect(false);
}

std::string capitalized(std::string_view word) {
  return static_cast<char>(word[0] - 'a' + 'A') + std::string(word.substr(1));
}

class Linker {
 public:
  Linker(Machine& machine, const ClassDeclaration& declaration, Class& cls, bool may_wait)
      : machine_(machine), declaration_(declaration), cls_(cls), may_wait_(may_wait) {}

  // False if it has to wait.
  bool link() {
    if (!declaration_.parent.empty()) require(declaration_.parent, Class::Kind::Class);
    std::vector<const Class*> traits;
    for (const std::string& name : declaration_.traits) traits.push_back(&require_trait(name));
    if (!declaration_.parent.empty()) cls_.inherit(require_parent());
    const std::vector<const Class*> interfaces = require_interfaces();

    for (const ClassConstant& constant : declaration_.constants) cls_.add_constant(constant);
    for (const Property& property : declaration_.properties) cls_.add_property(property);
    for (const Function* method : declaration_.methods) {
      cls_.add_method(method->name, machine_.classes().copy_for(*method, &cls_));
    }
    if (!traits.empty()) use_traits(machine_, declaration_, cls_, traits, overrides_);
    if (cls_.parent != nullptr) compare_with(*cls_.parent);
    for (const Class* interface : interfaces) implement(*interface);
    if (cls_.magic(Magic::ToString) != nullptr && cls_.kind != Class::Kind::Trait) {
      implement(*machine_.find_class("Stringable"));
    }

    if (cls_.parent != nullptr) {
      for (const Property& property : cls_.own_properties) check_property(property);
    }
    for (const Override& pair : overrides_) check_override(pair);
    if (must_wait_) return false;
    check_abstract_methods();
    for (const auto& [message, line] : deprecations_) {
      machine_.report_at(runtime::Level::Deprecated, message, line);
    }
    return true;
  }

 private:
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

  const Class& require_parent() {
    const Class& parent = require(declaration_.parent, Class::Kind::Class);
    if (parent.kind == Class::Kind::Class && !parent.is_final) return parent;
    // PHP finds fault with the traits first, which needs a class that has no parent yet.
    if (!declaration_.traits.empty())
      runtime::refuse("traits in a class whose parent cannot be extended", declaration_.line);
    reject("Class {} cannot extend {}{} {}", cls_.display_name(), parent.is_final ? "final " : "",
           noun_for(parent.kind), parent.name);
  }

  std::vector<const Class*> require_interfaces() {
    std::vector<const Class*> interfaces;
    for (const std::string& name : declaration_.interfaces) {
      const Class& interface = require(name, Class::Kind::Interface);
      if (interface.kind != Class::Kind::Interface) {
        reject("{} cannot implement {} - it is not an interface", cls_.display_name(),
               interface.name);
      }
      if (std::find(interfaces.begin(), interfaces.end(), &interface) != interfaces.end() &&
          !cls_.is_a(interface)) {
        reject("{} {} cannot implement previously implemented interface {}",
               capitalized(noun_for(cls_.kind)), cls_.display_name(), interface.name);
      }
      if (interface.is_throwable && !cls_.is_throwable && cls_.kind == Class::Kind::Class) {
        reject("Class {} cannot implement interface Throwable, extend Exception or Error instead",
               cls_.display_name());
      }
      interfaces.push_back(&interface);
    }
    return interfaces;
  }

  void implement(const Class& interface) {
    if (cls_.is_a(interface)) return;
    compare_with(interface);
    cls_.add_interface(interface);
  }

  // Checks the constants that replace those of `base`, and notes the methods that do.
  void compare_with(const Class& base) {
    for (const auto& [name, inherited] : base.constants) {
      const auto found = cls_.constants.find(name);
      if (found != cls_.constants.end() && found->second != inherited) {
        check_constant(*found->second, *inherited);
      }
    }
    for (const auto& [name, inherited] : base.methods) {
      const Callable* method = cls_.find_method(name);
      if (method != nullptr && method != inherited) overrides_.push_back({method, inherited});
    }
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

  void check_property(const Property& property) {
    const Property* inherited = cls_.parent->find_property(property.name);
    if (inherited == nullptr || inherited->visibility == Visibility::Private) return;
    const Class& base = *inherited->owner;
    const std::string mine = fmt::format("{}::${}", cls_.display_name(), property.name);
    if (inherited->is_final)
      reject("Cannot override final property {}::${}", base.name, property.name);
    if (property.is_static != inherited->is_static) {
      reject("Cannot redeclare {}static {}::${} as {}static {}", property.is_static ? "non " : "",
             base.name, property.name, property.is_static ? "" : "non ", mine);
    }
    if (property.visibility > inherited->visibility) {
      reject("{}", visibility_problem(mine, inherited->visibility, base));
    }
    if (is_settled(compare_property_types(machine_, cls_, property, *inherited))) return;
    if (!inherited->type.is_declared()) {
      reject("Type of {} must be omitted to match the parent definition in class {}", mine,
             base.name);
    }
    reject("Type of {} must be {} (as in class {})", mine, inherited->type.to_string({&base}),
           base.name);
  }

  // Whether there is nothing to complain of, for now.
  bool is_settled(const Compatibility& compatibility) {
    if (compatibility.answer == Answer::Unknown && may_wait_) return must_wait_ = true;
    return compatibility.answer == Answer::Yes;
  }

  std::uint32_t line_of(const Callable& method) const {
    return method.builtin == nullptr ? static_cast<const Function&>(method).line
                                     : declaration_.line;
  }

  void check_override(Override pair) {
    const Callable& method = *pair.method;
    const Callable& overridden = *pair.overridden;
    const auto fail = [&](const std::string& message) { runtime::fatal(message, line_of(method)); };
    const bool is_constructor = runtime::same_name(method.name, "__construct");
    if (overridden.visibility == Visibility::Private && !overridden.is_abstract &&
        !is_constructor) {
      return;
    }
    const auto theirs = [&] {
      return fmt::format("{}::{}()", overridden.scope->name, method.name);
    };
    const std::string_view owner = method.scope->display_name();
    if (overridden.is_final) fail("Cannot override final method " + theirs());
    if (method.is_static != overridden.is_static) {
      fail(fmt::format("Cannot make {}static method {} {}static in class {}",
                       method.is_static ? "non " : "", theirs(), method.is_static ? "" : "non ",
                       owner));
    }
    if (method.is_abstract && !overridden.is_abstract) {
      fail(fmt::format("Cannot make non abstract method {} abstract in class {}", theirs(), owner));
    }
    if (is_constructor && !overridden.is_abstract) {
      pair.overridden = abstract_constructor_of(*overridden.scope);
      if (pair.overridden == nullptr) return;
    }
    if (!pair.is_of_trait && method.visibility > overridden.visibility) {
      fail(visibility_problem(method.qualified_name() + "()", overridden.visibility,
                              *pair.overridden->scope));
    }
    check_signature(pair);
  }

  void check_signature(const Override& pair) {
    const Compatibility compatibility = compare_signatures(machine_, cls_, pair);
    if (is_settled(compatibility)) return;
    const std::string mine = describe_signature(*pair.method, pair.method->scope);
    const std::string theirs =
        describe_signature(*pair.overridden, pair.is_of_trait ? &cls_ : pair.overridden->scope);
    const std::uint32_t line = line_of(*pair.method);
    if (compatibility.answer == Answer::Unknown) {
      runtime::fatal(
          fmt::format("Could not check compatibility between {} and {}, because class {} "
                      "is not available",
                      mine, theirs, compatibility.missing_class),
          line);
    }
    // The return types of PHP's own methods are only advice so far.
    if (!compatibility.only_result_differs || pair.overridden->builtin == nullptr) {
      runtime::fatal(fmt::format("Declaration of {} must be compatible with {}", mine, theirs),
                     line);
    }
    deprecations_.emplace_back(
        fmt::format(
            "Return type of {} should either be compatible with {}, or the "
            "#[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the "
            "notice",
            mine, theirs),
        line);
  }

  void check_abstract_methods() const {
    constexpr std::size_t kListed = 3;
    if (cls_.kind != Class::Kind::Class) return;
    std::vector<const Callable*> missing;
    collect_abstract(cls_, cls_, missing);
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
  bool must_wait_ = false;
  std::vector<Override> overrides_;
  std::vector<std::pair<std::string, std::uint32_t>> deprecations_;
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
