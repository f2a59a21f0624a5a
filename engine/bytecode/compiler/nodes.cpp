// What the whole compiler asks about a node, and the refusal of one that the engine lacks.
#include <algorithm>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {

bool is_place(const Node& node) {
  return node.is(Kind::Variable) || node.is(Kind::Index) || node.is(Kind::Property) ||
         node.is(Kind::StaticProperty);
}

bool is_this(const Node& node) {
  return node.is(Kind::Variable) && node.text == "this";
}

bool is_call(const Node& node) {
  return node.is(Kind::Call) || node.is(Kind::MethodCall) || node.is(Kind::StaticCall);
}

bool is_superglobal(std::string_view name) {
  static constexpr std::array<std::string_view, 9> kNames = {
      "GLOBALS", "_GET", "_POST", "_COOKIE", "_FILES", "_SERVER", "_ENV", "_REQUEST", "_SESSION"};
  return std::find(kNames.begin(), kNames.end(), name) != kNames.end();
}

bool binds_references(const Node& pattern) {
  if (pattern.is(Kind::Pair)) return binds_references(pattern[1]);
  return pattern.is(Kind::ByReference) ||
         (pattern.is(Kind::Array) &&
          std::any_of(pattern.children.begin(), pattern.children.end(), binds_references));
}

void refuse_node(const Node& node) {
  switch (node.kind) {
    case Kind::Yield: runtime::refuse("generators (yield)", node.line);
    case Kind::Include: runtime::refuse(node.text, node.line);
    case Kind::VariableVariable: runtime::refuse("variable variables", node.line);
    case Kind::NamedArgument: runtime::refuse("named arguments", node.line);
    case Kind::ArgumentPlaceholder: runtime::refuse("partial application", node.line);
    case Kind::CallablePlaceholder: runtime::refuse("first-class callables", node.line);
    case Kind::ShellCommand: runtime::refuse("shell commands", node.line);
    case Kind::Attributed: runtime::refuse("attributes", node.line);
    case Kind::IntersectionType: runtime::refuse("intersection types", node.line);
    case Kind::HaltCompiler: runtime::refuse("__halt_compiler", node.line);
    case Kind::Unary:
    case Kind::Binary:
      runtime::refuse(fmt::format("the operator {}", spelling_of(node.op)), node.line);
    default: runtime::refuse(std::string(name_of(node.kind)), node.line);
  }
}

}  // namespace offtrace::bytecode
