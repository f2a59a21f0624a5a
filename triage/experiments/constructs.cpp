#include "triage/experiments/constructs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/syntax/literals.h"
#include "engine/syntax/parser.h"
#include "reducers/passes/loops.h"
#include "support/text.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

constexpr std::array<std::string_view, 7> kCasts = {
    "int cast", "float cast", "string cast", "bool cast", "array cast", "object cast", "void cast"};

std::string_view constant_class(const std::string& name) {
  const std::string key = key_of(name);
  if (key == "nan" || key == "inf" || key.starts_with("php_float_")) return "float";
  if (key == "php_int_max" || key == "php_int_min") return "large int";
  if (key == "true" || key == "false") return "boolean";
  return key == "null" ? "null" : "constant";
}

// A call of a function that the program does not declare, other than to print.
std::string builtin_called_by(const Site& call) {
  const std::string callee = callee_of(call.node);
  if (callee.empty()) return "dynamic call";
  if (callee == "var_dump" || callee == "print_r" || callee == "var_export") return "";
  const Site* root = &call;
  while (root->parent != nullptr) root = root->parent;
  for (const Node& statement : root->node.children) {
    if (statement.is(Kind::Function) && key_of(statement.text) == callee) return "";
  }
  return callee + "()";
}

std::string_view statement_class(const Node& node) {
  switch (node.kind) {
    case Kind::If: return "branch";
    case Kind::Switch: return "switch";
    case Kind::Foreach: return "foreach";
    case Kind::Goto: return "goto";
    case Kind::Unset: return "unset";
    case Kind::Global:
    case Kind::Static: return "reference";
    case Kind::Catch: return "catch";
    case Kind::Try: return node[2].present() ? "finally" : "";
    case Kind::Parameter: return node.has(Flag::ByReference) ? "reference" : "";
    case Kind::ClassLike:
      return node[0].present() && !node.has(Flag::Enum) ? "inheritance" : "class";
    case Kind::TraitUse: return "trait";
    case Kind::Hook: return "hook";
    case Kind::Properties: return node[0].present() ? "typed property" : "";
    case Kind::Method:
      return node.text.starts_with("__") && node.text != "__construct" ? "magic method" : "";
    default: return "";
  }
}

bool has_operator(const Node& node) {
  return node.is(Kind::Unary) || node.is(Kind::Binary) || node.is(Kind::CompoundAssign);
}

}  // namespace

std::string_view family_of(Operator op) {
  using enum Operator;
  if (op >= Equal && op <= Spaceship) return "comparison";
  if (op >= CastInt && op <= CastVoid)
    return kCasts[static_cast<int>(op) - static_cast<int>(CastInt)];
  if (op >= PreIncrement && op <= PostDecrement) return "addition";
  switch (op) {
    case Add:
    case Subtract: return "addition";
    case Multiply:
    case Minus:  // PHP compiles these two as multiplications
    case Plus: return "multiplication";
    case Divide: return "division";
    case Modulo: return "modulo";
    case Power: return "power";
    case Concat: return "concatenation";
    case ShiftLeft:
    case ShiftRight: return "shift";
    case BitAnd:
    case BitOr:
    case BitXor:
    case BitNot: return "bitwise";
    case LogicalAnd:
    case LogicalOr:
    case LogicalXor:
    case Not: return "branch";
    case Coalesce: return "isset";
    case YieldFrom: return "generator";
    case Silence:
    case Print: return "";
    default: return spelling_of(op);
  }
}

std::string construct_of(const Site& site) {
  const Node& node = site.node;
  if (has_operator(node)) return std::string(is_literal(node) ? "" : family_of(node.op));
  switch (node.kind) {
    case Kind::Integer: return syntax::integer_value(node) > 0x7FFFFFFF ? "large int" : "";
    case Kind::Float: return "float";
    case Kind::String: return site.is_in(Kind::Echo) ? "" : "string";
    case Kind::Interpolation: return "concatenation";
    case Kind::Constant: return std::string(constant_class(node.text));
    case Kind::Conditional: return "branch";
    case Kind::Match: return "switch";
    case Kind::Index: return site.is_changed() ? "element write" : "element";
    case Kind::Property: return site.is_changed() ? "property write" : "property";
    case Kind::StaticProperty: return "static property";
    case Kind::Isset:
    case Kind::Empty: return "isset";
    case Kind::InstanceOf: return "instanceof";
    case Kind::ByReference:
    case Kind::AssignReference: return "reference";
    case Kind::Call: return builtin_called_by(site);
    case Kind::MethodCall:
    case Kind::StaticCall: return "method call";
    case Kind::Closure:
    case Kind::ArrowFunction:
    case Kind::ArgumentPlaceholder:
    case Kind::CallablePlaceholder: return "closure";
    case Kind::Yield: return "generator";
    case Kind::Spread:
    case Kind::NamedArgument: return "unusual argument";
    default: return std::string(statement_class(node));
  }
}

std::string use_of(const Site& site) {
  const Site& user = *site.parent;
  if (has_operator(user.node)) return std::string(family_of(user.node.op));
  switch (user.node.kind) {
    case Kind::Assign: return "assignment";
    case Kind::Index: return site.index == 0 ? "element" : "index";
    case Kind::If:
    case Kind::While:
    case Kind::DoWhile: return "branch";
    case Kind::Conditional: return site.index == 0 ? "branch" : use_of(user);
    case Kind::Return: return "return";
    case Kind::Array:
    case Kind::Pair: return "array";
    case Kind::List: return user.parent != nullptr && is_call(user.parent->node) ? "argument" : "";
    default: return "";
  }
}

bool is_scaffolding(const Site& site) {
  const Site* loop = site.statement;
  if (loop == nullptr || !loop->is(Kind::For) || loop == &site) return false;
  return is_loop_skeleton(site) || (site.is(Kind::Integer) && is_loop_skeleton(*site.parent));
}

double weight_of(std::string_view construct) {
  constexpr std::array<std::string_view, 11> kCommon = {
      "addition", "bitwise",       "boolean", "branch", "comparison", "concatenation",
      "element",  "element write", "modulo",  "null",   "string"};
  if (support::contains(construct, " in ")) return 0;
  // Any program that computes something and shows it is likely to have the common ones. A builtin
  // is often there only to show a value, and products and shifts only to make one.
  if (std::ranges::find(kCommon, construct) != kCommon.end()) return tuning::kBroad;
  return construct.ends_with("()") || construct == "multiplication" || construct == "shift"
             ? tuning::kMiddling
             : tuning::kTelling;
}

std::set<std::string> constructs_in(std::string_view source) {
  Node tree;
  try {
    tree = syntax::parse(source);
  } catch (const syntax::SyntaxError&) {
    return {};
  }
  std::set<std::string> constructs;
  for (const Site& site : Outline(tree)) {
    if (site.parent == nullptr || is_scaffolding(site)) continue;
    const std::string construct = construct_of(site);
    if (construct.empty()) continue;
    constructs.insert(construct);
    if (const std::string use = use_of(site); !use.empty())
      constructs.insert(fmt::format("{} in {}", construct, use));
  }
  return constructs;
}

}  // namespace offtrace::triage
