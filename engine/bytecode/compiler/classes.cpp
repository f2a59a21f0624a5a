// Turns the declaration of a class into its description, and checks what can be checked without
// its parent. The interpreter's linker checks the rest.
#include <algorithm>
#include <set>

#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/conversions.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::refuse;
using runtime::same_name;
using runtime::TypeHint;
using runtime::Value;
using runtime::Visibility;
using syntax::Flag;
using ClassKind = runtime::Class::Kind;

Visibility visibility_of(const Node& node) {
  return written_visibility(node).value_or(Visibility::Public);
}

// `role` is what the name must stand for: "class", "interface" or "trait".
std::string referenced_name(const Node& name, std::string_view role, const Node& statement) {
  if (class_source_of(name.text) != ClassSource::Operand) {
    fatal(fmt::format(R"(Cannot use "{}" as {} name, as it is reserved)", name.text, role),
          statement.line);
  }
  return std::string(runtime::without_root(name.text));
}

std::vector<std::string> referenced_names(const Node& list, std::string_view role,
                                          const Node& statement) {
  std::vector<std::string> names;
  for (const Node& name : list.children) names.push_back(referenced_name(name, role, statement));
  return names;
}

class ClassCompiler {
 public:
  ClassCompiler(Program& program, ClassDeclaration& cls) : program_(program), cls_(cls) {}

  void name_it(const Node& node, std::uint32_t number) {
    if (node.text.empty()) {
      std::string kin = cls_.interfaces.empty() ? "class" : cls_.interfaces.front();
      if (!cls_.parent.empty()) kin = cls_.parent;
      cls_.name =
          fmt::format("{}@anonymous{}{}:{}${:x}", kin, '\0', program_.path, node.line, number);
      return;
    }
    static constexpr std::array kNouns = {"a class", "an interface", "a trait"};
    const std::string_view noun = kNouns[static_cast<int>(cls_.kind)];
    const std::string_view word = runtime::unqualified(node.text);
    if (is_reserved_class_name(word)) {
      fatal(fmt::format(R"(Cannot use "{}" as {} name as it is reserved)", word, noun), node.line);
    }
    if (word == "_") {
      program_.diagnose(runtime::Level::Deprecated,
                        fmt::format(R"(Using "_" as {} name is deprecated since 8.4)", noun),
                        node.line);
    }
    cls_.name = node.text;
  }

  void add_member(const Node& node) {
    switch (node.kind) {
      case Kind::Method: return add_method(node);
      case Kind::Properties:
        for (const Node& declarator : node[1].children) {
          add_property(node, declarator.text, declarator[0]);
        }
        return;
      case Kind::ClassConstants:
        for (const Node& declarator : node[1].children) add_constant(node, declarator);
        return;
      case Kind::TraitUse: return add_trait_use(node);
      default: refuse_node(node);
    }
  }

 private:
  bool is_interface() const { return cls_.kind == ClassKind::Interface; }
  std::string qualified(std::string_view member) const {
    return fmt::format("{}::{}", cls_.display_name(), member);
  }

  runtime::LazyValue lazy_value(const Node& node) {
    if (!node.present()) return {};
    if (Value value = literal_value(node); value.is_defined()) return {.value = std::move(value)};
    Function& initializer = program_.functions.emplace_back();
    initializer.is_static = true;
    initializer.line = node.line;
    FunctionCompiler(program_, initializer, &cls_).compile_initializer(node);
    return {.initializer = &initializer};
  }

  void check_abstractness(const Node& node) const {
    const std::string name = qualified(node.text) + "()";
    const auto reject = [&](std::string_view before, std::string_view after) {
      fatal(fmt::format("{} {} {}", before, name, after), node.line);
    };
    if (is_interface()) {
      if (node.has(Flag::Abstract)) reject("Interface method", "must not be abstract");
      if (visibility_of(node) != Visibility::Public) {
        reject("Access type for interface method", "must be public");
      }
      if (node.has(Flag::Final)) reject("Interface method", "must not be final");

      if (node[2].present()) reject("Interface function", "cannot contain body");
    } else if (!node.has(Flag::Abstract)) {
      if (!node[2].present()) reject("Non-abstract method", "must contain body");
    } else if (node.has(Flag::Final)) {
      refuse("a method that is both final and abstract", node.line);
    } else if (cls_.is_anonymous()) {
      fatal(fmt::format("Anonymous class method {}() must not be abstract", node.text), node.line);
    } else if (cls_.kind == ClassKind::Class && !cls_.is_abstract) {
      fatal(fmt::format(
                "Class {} declares abstract method {}() and must therefore be declared abstract",
                cls_.name, node.text),
            node.line);
    } else if (cls_.kind == ClassKind::Class && node.has(Flag::Private)) {
      reject("Abstract function", "cannot be declared private");
    } else if (node[2].present()) {
      reject("Abstract function", "cannot contain body");
    }
  }

  void add_method(const Node& node) {
    if (node.has(Flag::Private) && node.has(Flag::Final) && !same_name(node.text, "__construct")) {
      program_.diagnose(
          runtime::Level::CompileWarning,
          "Private methods cannot be final as they are never overridden by other classes",
          node.line);
    }
    check_abstractness(node);
    if (!is_new(runtime::lowercase(node.text) + "()")) {
      fatal(fmt::format("Cannot redeclare {}()", qualified(node.text)), node.line);
    }
    const Function& method = program_.functions[compile_function(program_, node, {&cls_})];
    check_magic_method(program_, cls_, method);
    if (same_name(node.text, "__destruct")) refuse("destructors", node.line);
    cls_.methods.push_back(&method);
    for (const Node& parameter : node[0].children) {
      if (written_visibility(parameter)) add_property(parameter, parameter.text, {});
    }
  }

  // `node` declares properties, or is a promoted parameter. Both start with a type.
  void add_property(const Node& node, const std::string& name, const Node& initial) {
    if (node[2].present()) refuse("property hooks", node.line);
    if (is_interface()) fatal("Interfaces may only include hooked properties", node.line);
    if (node.has(Flag::Abstract)) {
      fatal("Only hooked properties may be declared abstract", node.line);
    }
    if (node.has(Flag::Final) && node.has(Flag::Private)) {
      fatal("Property cannot be both final and private", node.line);
    }
    const std::string full_name = qualified("$" + name);
    if (!is_new("$" + name)) fatal("Cannot redeclare " + full_name, node.line);
    runtime::Property property{.name = name,
                               .visibility = visibility_of(node),
                               .is_static = node.has(Flag::Static),
                               .is_final = node.has(Flag::Final),
                               .type = compile_type(program_, node[0], {&cls_}),
                               .initial = lazy_value(initial)};
    const TypeHint& type = property.type;
    if ((type.bits & TypeHint::kStatic) != 0) refuse("static as the type of a property", node.line);
    if ((type.bits & (TypeHint::kVoid | TypeHint::kNever | TypeHint::kCallable)) != 0) {
      fatal(fmt::format("Property {} cannot have type {}", full_name, type.to_string()), node.line);
    }
    Value folded = property.initial.initializer != nullptr && type.is_declared()
                       ? folded_default(program_, initial, {&cls_})
                       : Value();
    Value& value = folded.is_defined() ? folded : property.initial.value;
    if (!initial.present() && !type.is_declared()) value = Value::null();
    if (value.is_defined() && !fit_default(value, type)) {
      TypeHint nullable = type;
      nullable.bits |= TypeHint::kNull;
      fatal(value.is_set()
                ? fmt::format("Cannot use {} as default value for property {} of type {}",
                              type_name(value), full_name, type.to_string())
                : fmt::format("Default value for property of type {} may not be null. Use the "
                              "nullable type {} to allow null default value",
                              type.to_string(), nullable.to_string()),
            node.line);
    }
    cls_.properties.push_back(std::move(property));
  }

  void add_constant(const Node& node, const Node& declarator) {
    if (node[0].present()) refuse("typed class constants", node.line);
    if (node.has(Flag::Static) || node.has(Flag::Abstract)) {
      refuse("a static or abstract class constant", node.line);
    }
    const std::string name = qualified(declarator.text);
    if (node.has(Flag::Final) && node.has(Flag::Private)) {
      fatal(fmt::format("Private constant {} cannot be final as it is not visible to other classes",
                        name),
            node.line);
    }
    if (is_interface() && visibility_of(node) != Visibility::Public) {
      fatal(fmt::format("Access type for interface constant {} must be public", name), node.line);
    }
    if (same_name(declarator.text, "class")) {
      fatal("A class constant must not be called 'class'; it is reserved for class name fetching",
            node.line);
    }
    if (!is_new(declarator.text)) {
      fatal("Cannot redefine class constant " + name, node.line);
    }
    cls_.constants.push_back({.name = declarator.text,
                              .visibility = visibility_of(node),
                              .is_final = node.has(Flag::Final),
                              .lazy = lazy_value(declarator[0])});
  }

  void add_trait_use(const Node& node) {
    if (is_interface()) {
      fatal(fmt::format("Cannot use traits inside of interfaces. {} is used in {}",
                        runtime::without_root(node[0][0].text), cls_.name),
            node.line);
    }
    for (const Node& name : node[0].children)
      cls_.traits.push_back(referenced_name(name, "trait", node));
    for (const Node& rule : node[1].children) {
      if (rule.has(Flag::Static) || rule.has(Flag::Abstract)) {
        fatal(fmt::format(R"(Cannot use "{}" as method modifier in trait alias)",
                          rule.has(Flag::Static) ? "static" : "abstract"),
              node.line);
      }
      ClassDeclaration::TraitRule& added = cls_.trait_rules.emplace_back();
      added.trait = referenced_name(rule[0], "trait", node);
      added.method = rule[1].text;
      if (rule.is(Kind::TraitPrecedence)) {
        added.instead_of = referenced_names(rule[2], "trait", node);
      } else {
        added.alias = rule[2].text;
        added.visibility = written_visibility(rule);
        added.is_final = rule.has(Flag::Final);
      }
    }
  }

  // `member` is spelt `$property`, `method()` or `CONSTANT`.
  bool is_new(std::string member) { return members_.insert(std::move(member)).second; }

  Program& program_;
  ClassDeclaration& cls_;
  std::set<std::string> members_;
};

}  // namespace

std::optional<Visibility> written_visibility(const Node& node) {
  if (node.has(Flag::Readonly)) refuse("readonly", node.line);
  if (node.has(Flag::PublicSet) || node.has(Flag::ProtectedSet) || node.has(Flag::PrivateSet)) {
    refuse("asymmetric visibility", node.line);
  }
  const std::array written = {node.has(Flag::Public), node.has(Flag::Protected),
                              node.has(Flag::Private)};
  const auto count = std::count(written.begin(), written.end(), true);
  if (count > 1) refuse("a member with two visibilities", node.line);
  if (count == 0) return std::nullopt;
  return static_cast<Visibility>(std::find(written.begin(), written.end(), true) - written.begin());
}

std::uint32_t compile_class(Program& program, const Node& node, bool is_top_level) {
  if (node.has(Flag::Enum)) refuse("enums", node.line);
  if (node.has(Flag::Readonly)) refuse("readonly", node.line);
  if (node.has(Flag::Abstract) && node.has(Flag::Final)) {
    refuse("a class that is both final and abstract", node.line);
  }
  const std::uint32_t number = program.classes.size();
  ClassDeclaration& cls = program.classes.emplace_back();
  if (node.has(Flag::Interface)) cls.kind = ClassKind::Interface;
  if (node.has(Flag::Trait)) cls.kind = ClassKind::Trait;
  cls.is_abstract = node.has(Flag::Abstract);
  cls.is_final = node.has(Flag::Final);
  cls.is_top_level = is_top_level;
  cls.line = node.line;
  cls.parent = referenced_name(node[0], "class", node);
  cls.interfaces = referenced_names(node[1], "interface", node);
  ClassCompiler compiler(program, cls);
  compiler.name_it(node, number);
  for (const Node& member : node[2].children) compiler.add_member(member);
  return number;
}

}  // namespace offtrace::bytecode
