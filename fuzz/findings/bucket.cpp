#include "fuzz/findings/bucket.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/syntax/literals.h"
#include "engine/syntax/parser.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

using syntax::Flag;
using syntax::Kind;
using syntax::Node;
using syntax::Operator;

std::string_view operator_class(Operator op) {
  using enum Operator;
  if (op >= BitAnd && op <= BitXor) return "bitwise";
  if (op >= CastInt && op <= CastObject) return spelling_of(op);
  switch (op) {
    case Multiply: return "multiplication";
    case Divide: return "division";
    case Modulo: return "modulo";
    case Power: return "power";
    case ShiftLeft:
    case ShiftRight: return "shift";
    case BitNot: return "bitwise";
    case LogicalAnd:
    case LogicalOr: return "branch";
    case Coalesce: return "isset";
    case Clone: return "clone";
    case YieldFrom: return "generator";
    default: return "";  // nearly every program counts, compares, sums and joins
  }
}

std::string_view constant_class(const std::string& text) {
  if (text == "NAN" || text == "INF") return "float";
  return text == "PHP_INT_MAX" || text == "PHP_INT_MIN" ? "large int" : "";
}

// Empty for the scaffolding that makes any program hot and shows its result.
std::string_view construct_class(const Node& node) {
  switch (node.kind) {
    case Kind::Unary:
    case Kind::Binary:
    case Kind::CompoundAssign: return operator_class(node.op);
    case Kind::Integer: return syntax::integer_value(node) > 0x7FFFFFFF ? "large int" : "";
    case Kind::Float: return "float";
    case Kind::Constant: return constant_class(node.text);
    case Kind::If:
    case Kind::Conditional: return "branch";
    case Kind::Switch:
    case Kind::Match: return "switch";
    case Kind::Index: return "element";
    case Kind::Foreach: return "foreach";
    case Kind::Isset:
    case Kind::Empty: return "isset";
    case Kind::Unset: return "unset";
    case Kind::Parameter: return node.has(Flag::ByReference) ? "reference" : "";
    case Kind::ByReference:
    case Kind::AssignReference:
    case Kind::Global:
    case Kind::Static: return "reference";
    case Kind::Catch: return "catch";
    case Kind::Try: return node[2].present() ? "finally" : "";
    case Kind::ClassLike:
      return node[0].present() && !node.has(Flag::Enum) ? "inheritance" : "class";
    case Kind::TraitUse: return "trait";
    case Kind::Hook: return "hook";
    case Kind::Method:
      return node.text.starts_with("__") && node.text != "__construct" ? "magic method" : "";
    case Kind::Property: return "property";
    case Kind::StaticProperty: return "static property";
    case Kind::Closure:
    case Kind::ArrowFunction:
    case Kind::CallablePlaceholder: return "closure";
    case Kind::Yield: return "generator";
    case Kind::Spread:
    case Kind::NamedArgument: return "unusual argument";
    default: return "";
  }
}

// Calls `visit(node, parent)` for every node below `parent`.
template <typename Visit>
void walk(const Node& parent, const Visit& visit) {
  for (const Node& child : parent.children) {
    visit(child, parent);
    walk(child, visit);
  }
}

// A program that does not parse has no constructs.
Node parse_or_empty(std::string_view source) {
  try {
    return syntax::parse(source);
  } catch (const syntax::SyntaxError&) {
    return {};
  }
}

std::uint64_t label_of(const Node& node) {
  const bool comparison = node.op >= Operator::Equal && node.op <= Operator::GreaterOrEqual;
  const Operator op = comparison ? Operator::Equal : node.op;
  return static_cast<std::uint64_t>(node.kind) << 8 | static_cast<std::uint64_t>(op);
}

}  // namespace

Symptom Symptom::of(const diff::Judgement& divergence) {
  const diff::Run& run = divergence.failing();
  return {divergence.kind, run.configuration.mode, run.outcome.signature};
}

bool operator<(const Symptom& left, const Symptom& right) {
  return std::tie(left.kind, left.mode, left.crash_signature) <
         std::tie(right.kind, right.mode, right.crash_signature);
}

std::string bucket_signature(const Symptom& symptom, std::string_view reduced_source) {
  const std::string head = fmt::format("{} in {}", name_of(symptom.kind), name_of(symptom.mode));
  // A bare signal, with no frames after it, says nothing about the cause.
  const bool telling = support::contains(symptom.crash_signature, " ");
  if (telling) return fmt::format("{}: {}", head, symptom.crash_signature);

  std::set<std::string> classes;
  walk(parse_or_empty(reduced_source),
       [&](const Node& node, const Node& /*parent*/) { classes.emplace(construct_class(node)); });
  classes.insert(symptom.crash_signature);
  classes.erase("");
  if (classes.empty()) return head;
  return fmt::format("{}: {}", head,
                     support::join(std::vector(classes.begin(), classes.end()), ", "));
}

Fingerprint fingerprint_of(std::string_view source) {
  std::set<std::uint64_t> labels;
  walk(parse_or_empty(source), [&](const Node& node, const Node& parent) {
    const bool in_counted_loop_header = parent.is(Kind::List) && construct_class(node).empty();
    if (in_counted_loop_header) return;
    if (!construct_class(node).empty()) labels.insert(label_of(node));
    if (node.op != Operator::None || (parent.op != Operator::None && !node.is(Kind::Variable))) {
      labels.insert(label_of(parent) << 16 | label_of(node));
    }
  });
  return {labels.begin(), labels.end()};
}

double share_contained(const Fingerprint& part, const Fingerprint& whole) {
  if (part.empty()) return 1;
  const auto shared = std::ranges::count_if(
      part, [&](std::uint64_t label) { return std::ranges::binary_search(whole, label); });
  return static_cast<double>(shared) / static_cast<double>(part.size());
}

}  // namespace offtrace::fuzz
