// Whether one method can stand in for another: wider parameters, and a narrower result.
#include <algorithm>

#include "engine/interp/linker.h"
#include "engine/interp/machine.h"

namespace offtrace::interp {
namespace {

using runtime::Parameter;
using runtime::TypeHint;
using Answer = Compatibility::Answer;

// A type, and the class that it was written in.
struct ScopedType {
  const TypeHint& hint;
  const Class* scope;

  std::uint16_t bits() const {
    return hint.is_declared() ? hint.bits : std::uint16_t{TypeHint::kMixed};
  }
  std::string_view resolve(const std::string& name) const {
    const Class* relative = runtime::relative_class(name, scope);
    return relative != nullptr ? relative->name : name;
  }
};

// Keeps the worst answer so far.
class Comparison {
 public:
  Comparison(Machine& machine, const Class& linking) : machine_(machine), linking_(linking) {}

  Compatibility result;

  void require(bool holds) {
    if (!holds) result.answer = Answer::No;
  }

  void require_subtype(ScopedType narrow, ScopedType wide) {
    if (narrow.bits() == TypeHint::kNever) return;
    if (wide.bits() == TypeHint::kMixed) return require(narrow.bits() != TypeHint::kVoid);
    const std::uint16_t added = narrow.bits() & ~wide.bits();
    require((added & ~TypeHint::kStatic) == 0);
    if ((added & TypeHint::kStatic) != 0) require_class(narrow.scope->name, wide);
    for (const std::string& name : narrow.hint.classes) require_class(narrow.resolve(name), wide);
  }

 private:
  const Class* find(std::string_view name) {
    return runtime::same_name(name, linking_.name) ? &linking_ : machine_.find_class(name);
  }

  void require_class(std::string_view name, ScopedType wide) {
    const std::vector<std::string>& names = wide.hint.classes;
    for (const std::string& other : names) {
      if (runtime::same_name(name, wide.resolve(other))) return;
    }
    const bool takes_any = (wide.bits() & TypeHint::kObject) != 0;
    const bool takes_some = (wide.bits() & TypeHint::kCallable) != 0;
    if (!takes_any && !takes_some && names.empty()) return require(false);
    if (takes_any && name == "Traversable") return;  // of `iterable`; the engine has no such class
    const Class* cls = find(name);
    if (cls == nullptr) return miss(name);
    if (takes_any || (cls->is_closure && (wide.bits() & TypeHint::kCallable) != 0) ||
        std::any_of(names.begin(), names.end(),
                    [&](const std::string& other) { return cls->is_a(wide.resolve(other)); })) {
      return;
    }
    // A final class has no descendants, so there it is what `static` means.
    if (cls->is_final && cls == &linking_ && (wide.bits() & TypeHint::kStatic) != 0) return;
    for (const std::string& other : names) {
      if (other != "Traversable" && find(wide.resolve(other)) == nullptr) return miss(other);
    }
    require(false);
  }

  void miss(std::string_view name) {
    if (result.answer == Answer::Yes) result = {Answer::Unknown, std::string(name)};
  }

  Machine& machine_;
  const Class& linking_;
};

}  // namespace

Compatibility compare_signatures(Machine& machine, const Class& linking, const Override& pair) {
  const Callable& method = *pair.method;
  const Callable& overridden = *pair.overridden;
  const Class* other_scope = pair.is_of_trait ? &linking : overridden.scope;
  Comparison comparison(machine, linking);
  comparison.require(method.required <= overridden.required);
  comparison.require(method.returns_reference || !overridden.returns_reference);
  comparison.require(method.is_variadic() || !overridden.is_variadic());
  const std::size_t count = std::max(method.parameters.size(), overridden.parameters.size());
  for (std::size_t index = 0; index < count; ++index) {
    const Parameter* mine = method.parameter_for(index);
    const Parameter* theirs = overridden.parameter_for(index);
    if (theirs == nullptr) continue;
    comparison.require(mine != nullptr && mine->by_reference == theirs->by_reference);
    if (mine != nullptr) {
      comparison.require_subtype({theirs->type, other_scope}, {mine->type, method.scope});
    }
  }
  if (comparison.result.answer == Answer::No || !overridden.return_type.is_declared()) {
    return comparison.result;
  }
  comparison.require(method.return_type.is_declared());
  comparison.require_subtype({method.return_type, method.scope},
                             {overridden.return_type, other_scope});
  comparison.result.only_result_differs = comparison.result.answer == Answer::No;
  return comparison.result;
}

Compatibility compare_property_types(Machine& machine, const Class& linking, const Property& left,
                                     const Property& right) {
  Comparison comparison(machine, linking);
  comparison.require(left.type.is_declared() == right.type.is_declared());
  comparison.require_subtype({left.type, left.owner}, {right.type, right.owner});
  comparison.require_subtype({right.type, right.owner}, {left.type, left.owner});
  return comparison.result;
}

std::string describe_signature(const Callable& method, const Class* self) {
  std::string text = (method.returns_reference ? "& " : "") + method.qualified_name() + "(";
  for (const Parameter& parameter : method.parameters) {
    if (&parameter != method.parameters.data()) text += ", ";
    if (parameter.type.is_declared()) text += parameter.type.to_string({self}) + " ";
    text += fmt::format("{}{}${}", parameter.by_reference ? "&" : "",
                        parameter.variadic ? "..." : "", parameter.name);
    if (!parameter.default_text.empty()) text += " = " + parameter.default_text;
  }
  text += ")";
  if (method.return_type.is_declared()) text += ": " + method.return_type.to_string({self});
  return text;
}

}  // namespace offtrace::interp
