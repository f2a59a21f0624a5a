#include "triage/causes/fingerprint.h"

#include <algorithm>
#include <unordered_map>

#include "engine/syntax/literals.h"
#include "engine/syntax/parser.h"
#include "support/hash.h"

namespace offtrace::triage {
namespace {

using support::derive_seed;
using support::stable_hash;
using syntax::Kind;
using syntax::Node;
using syntax::Operator;

enum Sort : std::uint8_t { Operand, Operands, SameOperand, SuccessiveUses };

// What tells a node from others of its kind and operator, where a compiler would care.
std::string_view detail_of(const Node& node) {
  switch (node.kind) {
    case Kind::Integer: {
      const std::int64_t value = syntax::integer_value(node);
      return value == 0 ? "zero" : value > 0x7FFFFFFF ? "large" : "";
    }
    case Kind::Constant:
    case Kind::Hook: return node.text;
    case Kind::Method: return node.text.starts_with("__") ? std::string_view(node.text) : "";
    case Kind::Call: return node[0].text;
    default: return "";
  }
}

std::uint64_t label_of(const Node& node) {
  const bool compares = node.op >= Operator::Equal && node.op <= Operator::GreaterOrEqual;
  const auto op = static_cast<std::uint64_t>(compares ? Operator::Equal : node.op);
  const Kind kind = node.is(Kind::CompoundAssign) ? Kind::Binary : node.kind;
  return stable_hash(detail_of(node),
                     std::uint64_t{node.flags} << 16 | static_cast<std::uint64_t>(kind) << 8 | op);
}

class PatternWalk {
 public:
  // Returns the pattern of the node with its operands, in any order.
  std::uint64_t visit(const Node& node) {
    const std::uint64_t label = label_of(node);
    const bool is_expression = category_of(node.kind) == syntax::Category::Expression;
    std::uint64_t with_operands = derive_seed(label, Operands);
    for (const Node& child : node.children) with_operands += label_of(child);
    add(label);
    if (is_expression) add(with_operands);

    for (const Node& child : node.children) {
      const std::uint64_t inner = visit(child);
      add(derive_seed(label + Operand, label_of(child)));
      if (!is_expression) continue;
      if (!child.children.empty()) add(derive_seed(with_operands, inner));
      if (child.is(Kind::Variable)) add_use(child, with_operands + (&child == &node[0] ? 1 : 0));
      if (node.op == Operator::None) continue;
      for (const Node& other : node.children) {
        if (&other != &child && std::ranges::count(other.children, child) > 0)
          add(derive_seed(label + SameOperand, label_of(other)));
      }
    }
    return with_operands;
  }

  Fingerprint finish() {
    std::ranges::sort(patterns_);
    patterns_.erase(std::unique(patterns_.begin(), patterns_.end()), patterns_.end());
    return std::move(patterns_);
  }

 private:
  void add(std::uint64_t pattern) { patterns_.push_back(static_cast<std::uint32_t>(pattern)); }

  void add_use(const Node& variable, std::uint64_t use) {
    std::uint64_t& last = last_uses_[variable.text];
    add(derive_seed(last + SuccessiveUses, use));
    last = use;
  }

  Fingerprint patterns_;
  std::unordered_map<std::string_view, std::uint64_t> last_uses_;
};

}  // namespace

Fingerprint fingerprint_of(std::string_view source) {
  try {
    const Node tree = syntax::parse(source);
    PatternWalk walk;
    walk.visit(tree);
    return walk.finish();
  } catch (const syntax::SyntaxError&) {
    return {};
  }
}

}  // namespace offtrace::triage
