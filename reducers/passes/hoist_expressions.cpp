// Replaces an expression with one of its operands, and a statement with a plainer one.
#include <algorithm>

#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// The nearest expressions below `node`, through any argument lists, pairs and arms.
void collect_operands(const Node& node, std::vector<const Node*>& operands) {
  for (const Node& child : node.children) {
    if (is_expression(child)) {
      operands.push_back(&child);
    } else if (!is_statement(child) && !child.is(Kind::Parameter)) {
      collect_operands(child, operands);
    }
  }
}

// A step in between may not work where the whole way does: `(int) md5($a)`, `$a[$b > 0]`.
// Literals are left to substitute_values.
std::vector<const Node*> operands_within_two_levels(const Node& node) {
  std::vector<const Node*> near;
  collect_operands(node, near);
  std::vector<const Node*> operands = near;
  for (const Node* operand : near) {
    if (!is_function(*operand)) collect_operands(*operand, operands);
  }
  operands.erase(std::remove_if(operands.begin() + near.size(), operands.end(),
                                [](const Node* operand) { return is_literal(*operand); }),
                 operands.end());
  return operands;
}

void propose_operands(const Site& site, Edits& edits) {
  if (site.is(Kind::Array) && site.node.children.size() > 8) return;
  for (const Node* operand : operands_within_two_levels(site.node)) {
    // A statement of one variable or literal is as good as deleted, which has been tried.
    if (site.is_in(Kind::ExpressionStatement) &&
        (operand->children.empty() || is_literal(*operand)))
      continue;
    if (!site.is_value() && root_variable(*operand) != root_variable(site.node)) continue;
    edits.push_back(replacing(site.node, *operand));
  }
}

// `$a += $b` becomes `$a = $b`, or `$a++`.
void propose_plain_assignments(const Node& node, Edits& edits) {
  edits.emplace_back([&](Rewrite& rewrite) {
    rewrite.replace(node, build::unary(Operator::PostIncrement, node[0]));
  });
  edits.emplace_back(
      [&](Rewrite& rewrite) { rewrite.replace(node, build::assign(node[0], node[1])); });
}

void propose_for(const Site& site, Edits& edits) {
  const Node& node = site.node;
  if (is_loop_skeleton(site)) return;
  if (site.is(Kind::CompoundAssign) || site.is(Kind::AssignReference)) {
    propose_plain_assignments(node, edits);
  }
  // `$a = $a + $b` becomes `$a += $b`.
  if (site.is(Kind::Assign) && node[1].is(Kind::Binary) && node[1].op <= Operator::BitXor &&
      node[0] == node[1][0]) {
    edits.emplace_back([&](Rewrite& rewrite) {
      rewrite.replace(node, build::compound_assign(node[1].op, node[0], node[1][1]));
    });
  }
  if (site.is(Kind::ByReference) || site.is(Kind::Spread) || site.is(Kind::NamedArgument)) {
    edits.push_back(replacing(node, node[0]));
  }
  if (site.is(Kind::If) && !node[0].children.empty()) {
    edits.emplace_back([&](Rewrite& rewrite) { rewrite.replace(node, build::statement(node[0])); });
  }
  // `$a = $b ? 1 : 2;` may matter only as a branch.
  if (site.is(Kind::Conditional) && site.statement->is(Kind::ExpressionStatement)) {
    edits.emplace_back([&](Rewrite& rewrite) {
      rewrite.replace(site.statement->node, build::if_then(node[0], {}));
    });
  }
  if (site.is(Kind::Return) && node[0].present() && is_literal(node[0])) {
    edits.push_back(removing(node[0]));
  }
  if (is_expression(node) && !site.is(Kind::Closure)) propose_operands(site, edits);
}

}  // namespace

bool hoist_expressions(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) {
      if (site.parent != nullptr) propose_for(site, edits);
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
