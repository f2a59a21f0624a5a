// Simplifies every copy of a repeated expression at once. Bugs in sharing and hoisting need the
// copies to stay the same.
#include <map>

#include "engine/syntax/printer.h"
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

constexpr std::size_t kLargest = 30;  // nodes

using Copies = std::vector<const Node*>;

std::vector<Copies> find_repeats(const Outline& outline) {
  std::vector<Copies> groups;
  std::map<std::string, std::size_t> positions;
  for (const Site& site : outline) {
    if (!site.is_value() || site.size > kLargest || site.is(Kind::Variable) ||
        site.is_in(Kind::ExpressionStatement) || is_loop_skeleton(site)) {
      continue;
    }
    const auto [entry, is_new] = positions.try_emplace(syntax::print(site.node), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&site.node);
  }
  std::erase_if(groups, [](const Copies& copies) { return copies.size() < 2; });
  return groups;
}

Edit replacing_all(const Copies& copies, Node replacement) {
  return [copies, replacement = std::move(replacement)](Rewrite& rewrite) {
    for (const Node* copy : copies) rewrite.replace(*copy, replacement);
  };
}

}  // namespace

bool simplify_repeats(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Copies& copies : find_repeats(outline)) {
      const Node& first = *copies[0];
      for (const Node& operand : first.children) {
        if (is_expression(operand)) edits.push_back(replacing_all(copies, operand));
      }
      // `$a === 0` becomes `!$a`.
      if (first.op == Operator::Equal || first.op == Operator::Identical) {
        edits.push_back(replacing_all(copies, build::unary(Operator::Not, first[0])));
      }
      if (is_literal(first)) edits.push_back(replacing_all(copies, build::integer(1)));
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
