// Turns the declarations of functions and classes into their descriptions.
#include <algorithm>

#include "engine/bytecode/compiler.h"
#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::refuse;
using runtime::TypeHint;
using runtime::Value;
using runtime::Visibility;
using syntax::Flag;

void add_type(TypeHint& hint, const Node& node) {
  if (node.is(Kind::IntersectionType)) refuse_node(node);
  if (node.is(Kind::Name)) hint.add(node.text);
  if (node.is(Kind::NullableType)) hint.bits |= TypeHint::kNull;
  for (const Node& child : node.children) add_type(hint, child);
}

TypeHint type_from(const Node& node) {
  TypeHint hint;
  add_type(hint, node);
  return hint;
}

std::optional<Visibility> written_visibility(const Node& node) {
  if (node.has(Flag::Readonly)) refuse("readonly", node.line);
  if (node.has(Flag::PublicSet) || node.has(Flag::ProtectedSet) || node.has(Flag::PrivateSet)) {
    refuse("asymmetric visibility", node.line);
  }
  if (node.has(Flag::Private)) return Visibility::Private;
  if (node.has(Flag::Protected)) return Visibility::Protected;
  return node.has(Flag::Public) ? std::optional(Visibility::Public) : std::nullopt;
}

Visibility visibility_of(const Node& node) {
  return written_visibility(node).value_or(Visibility::Public);
}

std::vector<std::string> names_in(const Node& list) {
  std::vector<std::string> names;
  for (const Node& name : list.children) names.emplace_back(runtime::without_root(name.text));
  return names;
}

void describe_parameters(Program& program, Function& function, const Node& list) {
  for (const Node& node : list.children) {
    if (!node.is(Kind::Parameter)) refuse_node(node);
    if (written_visibility(node)) refuse("constructor property promotion", node.line);
    if (node.text == "this") fatal("Cannot use $this as parameter", node.line);
    for (const runtime::Parameter& earlier : function.parameters) {
      if (earlier.name == node.text) fatal("Redefinition of parameter $" + node.text, node.line);
    }
    if (function.is_variadic()) fatal("Only the last parameter can be variadic", node.line);
    function.parameters.push_back({.name = node.text,
                                   .type = type_from(node[0]),
                                   .by_reference = node.has(Flag::ByReference),
                                   .variadic = node.has(Flag::Variadic)});
    if (!node[1].present() && !node.has(Flag::Variadic)) {
      function.required = function.parameters.size();
    }
  }
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const Node& node = list[index];
    if (!node[1].present()) continue;
    runtime::Parameter& parameter = function.parameters[index];
    const Value initial = literal_value(node[1]);
    parameter.default_text = initial.is_defined() ? runtime::brief(initial) : "<expression>";
    const auto deprecate = [&](const std::string& message) {
      program.diagnostics.push_back({runtime::Level::Deprecated, message, node.line});
    };
    if (initial.is(runtime::Type::Null) && !parameter.type.admits(runtime::Type::Null)) {
      parameter.type.bits |= TypeHint::kNull;
      deprecate(
          fmt::format("{}(): Implicitly marking parameter ${} as nullable is deprecated, the "
                      "explicit nullable type must be used instead",
                      function.name, parameter.name));
    } else if (index < function.required) {
      deprecate(fmt::format(
          "{}(): Optional parameter ${} declared before required parameter ${} "
          "is implicitly treated as a required parameter",
          function.name, parameter.name, function.parameters[function.required - 1].name));
    }
  }
}

std::string closure_name(const Program& program, const Node& node, Surroundings around) {
  std::string outer = program.path;
  if (around.function != nullptr && around.function->is_closure) {
    outer = around.function->name;
  } else if (around.function != nullptr && around.function != &program.script()) {
    outer = (around.cls != nullptr ? around.cls->name + "::" : "") + around.function->name + "()";
  }
  return fmt::format("{{closure:{}:{}}}", outer, node.line);
}

std::vector<std::string> captures_of(const Node& node, const Function& function) {
  std::vector<std::string> names;
  collect_variables(node.is(Kind::Closure) ? node[3] : node[2], names);
  for (const runtime::Parameter& parameter : function.parameters) {
    if (std::erase(names, parameter.name) > 0 && node.is(Kind::Closure)) {
      fatal(fmt::format("Cannot use lexical variable ${} as a parameter name", parameter.name),
            node.line);
    }
  }
  return names;
}

runtime::LazyValue lazy_value(Program& program, const ClassDeclaration& cls, const Node& node) {
  if (!node.present()) return {};
  if (Value value = literal_value(node); value.is_defined()) return {.value = std::move(value)};
  Function& initializer = program.functions.emplace_back();
  initializer.is_static = true;
  initializer.line = node.line;
  FunctionCompiler(program, initializer, &cls).compile_initializer(node);
  return {.initializer = &initializer};
}

void add_properties(Program& program, ClassDeclaration& cls, const Node& node) {
  if (node[2].present()) refuse("property hooks", node.line);
  for (const Node& declarator : node[1].children) {
    runtime::Property property{.name = declarator.text,
                               .visibility = visibility_of(node),
                               .is_static = node.has(Flag::Static),
                               .type = type_from(node[0]),
                               .initial = lazy_value(program, cls, declarator[0])};
    Value& initial = property.initial.value;
    if (!declarator[0].present() && !property.type.is_declared()) initial = Value::null();
    if (initial.is(runtime::Type::Int) && !property.type.admits(initial.type())) {
      initial = Value::number(initial.as_double());
    }
    cls.properties.push_back(std::move(property));
  }
}

void add_trait_use(ClassDeclaration& cls, const Node& node) {
  for (std::string& name : names_in(node[0])) cls.traits.push_back(std::move(name));
  for (const Node& rule : node[1].children) {
    ClassDeclaration::TraitRule& added = cls.trait_rules.emplace_back();
    added.trait = runtime::without_root(rule[0].text);
    added.method = rule[1].text;
    if (rule.is(Kind::TraitPrecedence)) {
      added.instead_of = names_in(rule[2]);
    } else {
      added.alias = rule[2].text;
      added.visibility = written_visibility(rule);
    }
  }
}

void add_member(Program& program, ClassDeclaration& cls, const Node& node) {
  switch (node.kind) {
    case Kind::Method:
      if (runtime::same_name(node.text, "__destruct")) refuse("destructors", node.line);
      cls.methods.push_back(&program.functions[compile_function(program, node, {&cls})]);
      break;
    case Kind::Properties: add_properties(program, cls, node); break;
    case Kind::ClassConstants:
      if (node[0].present()) refuse("typed class constants", node.line);
      for (const Node& declarator : node[1].children) {
        cls.constants.push_back({.name = declarator.text,
                                 .visibility = visibility_of(node),
                                 .is_final = node.has(Flag::Final),
                                 .lazy = lazy_value(program, cls, declarator[0])});
      }
      break;
    case Kind::TraitUse: add_trait_use(cls, node); break;
    default: refuse_node(node);
  }
}

}  // namespace

void check_new_function(const Program& program, const Function& function,
                        const runtime::NameMap<const Function*>& declared) {
  if (const auto earlier = declared.find(function.name); earlier != declared.end()) {
    fatal(fmt::format("Cannot redeclare function {}() (previously declared in {}:{})",
                      function.name, program.path, earlier->second->line),
          function.line);
  }
  if (runtime::php_has_function(function.name)) {
    fatal(fmt::format("Cannot redeclare function {}()", function.name), function.line);
  }
}

std::uint32_t compile_function(Program& program, const Node& node, Surroundings around) {
  const std::uint32_t number = program.functions.size();
  Function& function = program.functions.emplace_back();
  function.is_closure = node.is(Kind::Closure) || node.is(Kind::ArrowFunction);
  function.name = function.is_closure ? closure_name(program, node, around) : node.text;
  function.line = node.line;
  function.visibility = visibility_of(node);
  function.is_static = node.has(Flag::Static);
  function.is_final = node.has(Flag::Final);
  function.is_abstract = !node[2].present();
  function.returns_reference = node.has(Flag::ByReference);
  function.return_type = type_from(node[1]);
  if (node.is(Kind::Method) && !node[1].present() && runtime::same_name(node.text, "__toString")) {
    function.return_type.bits = TypeHint::kString;
  }
  describe_parameters(program, function, node[0]);
  if (function.is_closure) function.captures = captures_of(node, function);
  if (!function.is_abstract) FunctionCompiler(program, function, around.cls).compile_body(node);
  return number;
}

std::uint32_t compile_class(Program& program, const Node& node, bool is_top_level) {
  if (node.has(Flag::Enum)) refuse("enums", node.line);
  if (node.has(Flag::Readonly)) refuse("readonly", node.line);
  const std::uint32_t number = program.classes.size();
  ClassDeclaration& cls = program.classes.emplace_back();
  if (node.has(Flag::Interface)) cls.kind = runtime::Class::Kind::Interface;
  if (node.has(Flag::Trait)) cls.kind = runtime::Class::Kind::Trait;
  cls.is_abstract = node.has(Flag::Abstract);
  cls.is_final = node.has(Flag::Final);
  cls.is_top_level = is_top_level;
  cls.line = node.line;
  cls.parent = runtime::without_root(node[0].text);
  cls.interfaces = names_in(node[1]);
  cls.name = node.text;
  if (cls.name.empty()) {
    std::string kin = cls.interfaces.empty() ? "class" : cls.interfaces.front();
    if (!cls.parent.empty()) kin = cls.parent;
    cls.name = fmt::format("{}@anonymous{}{}:{}${:x}", kin, '\0', program.path, node.line, number);
  }
  for (const Node& member : node[2].children) add_member(program, cls, member);
  return number;
}

}  // namespace offtrace::bytecode
