// Turns the declaration of a function, a method or a closure into its description.
#include <algorithm>

#include "engine/bytecode/compiler.h"
#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"
#include "engine/runtime/numbers.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::Level;
using runtime::same_name;
using runtime::Type;
using runtime::TypeHint;
using runtime::Value;
using syntax::Flag;

// As a signature in a message shows it.
std::string describe_default(const Node& node, const Value& value) {
  constexpr std::size_t kShown = 10;
  if (value.is(Type::Null)) return "null";
  if (value.is(Type::Bool)) return std::string(value_name(value));
  if (node.is(Kind::Constant) && !value.is_defined())
    return std::string(runtime::without_root(node.text));
  if (node.is(Kind::ClassConstant) && !value.is_defined()) {
    return fmt::format("{}::{}", runtime::without_root(node[0].text), node[1].text);
  }
  switch (value.type()) {
    case Type::Int: return std::to_string(value.as_int());
    case Type::Float: return runtime::format_float(value.as_float(), runtime::kEchoPrecision);
    case Type::Array: return value.as_array()->size() == 0 ? "[]" : "[...]";
    case Type::String:
      return fmt::format("'{}{}'", value.text().substr(0, kShown),
                         value.text().size() > kShown ? "..." : "");
    default: return "<expression>";
  }
}

class Signature {
 public:
  Signature(Program& program, Function& function, const ClassDeclaration* cls)
      : program_(program), function_(function), class_(cls) {}

  void describe(const Node& node) {
    function_.return_type = compile_type(program_, node[1], {class_, &function_});
    if (node.is(Kind::Method) && !node[1].present() && same_name(node.text, "__toString")) {
      function_.return_type.bits = TypeHint::kString;
    }
    if (function_.returns_reference && function_.return_type.bits == TypeHint::kVoid) {
      deprecate("Returning by reference from a void function is deprecated", node);
    }
    const std::vector<Node>& parameters = node[0].children;
    for (const Node& parameter : parameters) add_parameter(parameter);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      if (parameters[index][1].present()) add_default(index, parameters[index]);
    }
  }

 private:
  void deprecate(std::string_view message, const Node& node) {
    const bool is_method = class_ != nullptr && !function_.is_closure;
    program_.diagnose(Level::Deprecated,
                      fmt::format("{}{}{}(): {}", is_method ? class_->display_name() : "",
                                  is_method ? "::" : "", function_.name, message),
                      node.line);
  }

  void add_parameter(const Node& node) {
    if (!node.is(Kind::Parameter)) refuse_node(node);
    if (is_superglobal(node.text)) {
      fatal("Cannot re-assign auto-global variable " + node.text, node.line);
    }
    if (node.text == "this") fatal("Cannot use $this as parameter", node.line);
    if (!names_.insert(node.text).second)
      fatal("Redefinition of parameter $" + node.text, node.line);
    if (function_.is_variadic()) fatal("Only the last parameter can be variadic", node.line);
    if (node.has(Flag::Variadic) && node[1].present()) {
      fatal("Variadic parameter cannot have a default value", node.line);
    }
    if (written_visibility(node)) check_promotion(node);
    TypeHint type = compile_type(program_, node[0], {class_, &function_});
    if (node.has(Flag::Static) || node.has(Flag::Abstract) || (type.bits & TypeHint::kStatic) != 0)
      runtime::refuse("static or abstract on a parameter", node.line);
    if ((type.bits & (TypeHint::kVoid | TypeHint::kNever)) != 0) {
      fatal(type.to_string() + " cannot be used as a parameter type", node.line);
    }
    function_.parameters.push_back({.name = node.text,
                                    .type = std::move(type),
                                    .by_reference = node.has(Flag::ByReference),
                                    .variadic = node.has(Flag::Variadic)});
    if (!node[1].present() && !node.has(Flag::Variadic)) {
      function_.required = function_.parameters.size();
    }
  }

  void check_promotion(const Node& node) const {
    if (class_ == nullptr || !same_name(function_.name, "__construct")) {
      fatal("Cannot declare promoted property outside a constructor", node.line);
    }
    if (function_.is_abstract) {
      fatal("Cannot declare promoted property in an abstract constructor", node.line);
    }
    if (node.has(Flag::Variadic)) fatal("Cannot declare variadic promoted property", node.line);
  }

  void add_default(std::size_t index, const Node& node) {
    runtime::Parameter& parameter = function_.parameters[index];
    check_constant_expression(node[1], /*allows_new=*/true);
    Value initial = folded_default(program_, node[1], {class_, &function_});
    if (index >= function_.required) parameter.default_text = describe_default(node[1], initial);
    if (initial.is(Type::Null) && !parameter.type.admits(Type::Null) && !written_visibility(node)) {
      parameter.type.bits |= TypeHint::kNull;
      return deprecate(fmt::format("Implicitly marking parameter ${} as nullable is deprecated, "
                                   "the explicit nullable type must be used instead",
                                   parameter.name),
                       node);
    }
    if (index < function_.required) {
      deprecate(fmt::format("Optional parameter ${} declared before required parameter ${} is "
                            "implicitly treated as a required parameter",
                            parameter.name, function_.parameters[function_.required - 1].name),
                node);
    }
    if (initial.is_defined() && !fit_default(initial, parameter.type)) {
      fatal(fmt::format("Cannot use {} as default value for parameter ${} of type {}",
                        type_name(initial), parameter.name, parameter.type.to_string()),
            node.line);
    }
  }

  Program& program_;
  Function& function_;
  const ClassDeclaration* class_;
  std::set<std::string_view> names_;  // of the parameters so far
};

std::string closure_name(const Program& program, const Node& node, Surroundings around) {
  std::string outer = program.path;
  if (around.function != nullptr && around.function->is_closure) {
    outer = around.function->name;
  } else if (around.function != nullptr && around.function != &program.script()) {
    outer = (around.cls != nullptr ? around.cls->name + "::" : "") + around.function->name + "()";
  }
  return fmt::format("{{closure:{}:{}}}", outer, node.line);
}

std::vector<std::string> used_variables(const Node& uses) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Node& use : uses.children) {
    const std::string& name = (use.is(Kind::ByReference) ? use[0] : use).text;
    if (name == "this") fatal("Cannot use $this as lexical variable", use.line);
    if (is_superglobal(name)) fatal("Cannot use auto-global as lexical variable", use.line);
    if (!seen.insert(name).second) {
      fatal(fmt::format("Cannot use variable ${} twice", name), use.line);
    }
    names.push_back(name);
  }
  return names;
}

std::vector<std::string> captures_of(const Node& node, const Function& function) {
  std::vector<std::string> names;
  if (node.is(Kind::Closure)) {
    names = used_variables(node[3]);
  } else {
    collect_variables(node[2], names);
  }
  for (const runtime::Parameter& parameter : function.parameters) {
    if (std::erase(names, parameter.name) > 0 && node.is(Kind::Closure)) {
      fatal(fmt::format("Cannot use lexical variable ${} as a parameter name", parameter.name),
            node.line);
    }
  }
  return names;
}

void check_function_name(const Node& node) {
  if (same_name(node.text, "__autoload")) {
    fatal("__autoload() is no longer supported, use spl_autoload_register() instead", node.line);
  }
  if (same_name(runtime::unqualified(node.text), "assert")) {
    fatal(
        "Defining a custom assert() function is not allowed, as the function has special semantics",
        node.line);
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
  if (node.is(Kind::Function)) check_function_name(node);
  const std::uint32_t number = program.functions.size();
  Function& function = program.functions.emplace_back();
  function.is_closure = node.is(Kind::Closure) || node.is(Kind::ArrowFunction);
  function.name = function.is_closure ? closure_name(program, node, around) : node.text;
  function.line = node.line;
  function.visibility = written_visibility(node).value_or(runtime::Visibility::Public);
  function.is_static = node.has(Flag::Static);
  function.is_final = node.has(Flag::Final);
  function.is_abstract = !node[2].present();
  function.returns_reference = node.has(Flag::ByReference);
  Signature(program, function, around.cls).describe(node);
  if (function.is_closure) function.captures = captures_of(node, function);
  if (!function.is_abstract) FunctionCompiler(program, function, around.cls).compile_body(node);
  return number;
}

}  // namespace offtrace::bytecode
