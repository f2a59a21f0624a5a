// Finds bounds, counters and enclosing loops, and unrolls one iteration.
#include "reducers/passes/loops.h"

#include "engine/syntax/literals.h"

namespace offtrace::reducers {
namespace {

bool is_for_clause(const Site& site) {
  return site.is_in(Kind::List) && site.parent->is_in(Kind::For);
}

bool is_ordering(const Node& node) {
  return node.is(Kind::Binary) && node.op >= Operator::Less && node.op <= Operator::GreaterOrEqual;
}

// Takes out the jumps that leave `outer`, and shortens those that pass through it.
void release_jumps(const Site& outer, Rewrite& rewrite) {
  for (const Site& site : outer.subtree()) {
    if ((!site.is(Kind::Break) && !site.is(Kind::Continue)) || site.scope != outer.scope) continue;
    std::int64_t depth = 1;
    for (const Site* above = site.parent; above != &outer; above = above->parent) {
      depth += is_loop(above->node) || above->is(Kind::Switch) ? 1 : 0;
    }
    const Node& count = site.node[0];
    const std::int64_t levels = count.is(Kind::Integer) ? syntax::integer_value(count) : 1;
    if (levels == depth) rewrite.remove(site.node);
    if (levels > depth)
      rewrite.replace(count, levels == 2 ? build::none() : build::integer(levels - 1));
  }
}

// What gives a loop's variables their first values.
Nodes first_values(const Node& loop) {
  Nodes statements;
  if (loop.is(Kind::For)) {
    for (const Node& start : loop[0].children) statements.push_back(build::statement(start));
  } else if (loop.is(Kind::Foreach)) {
    const bool is_listed = loop[0].is(Kind::Array) && !loop[0].children.empty();
    Node first = is_listed ? loop[0][0] : build::index(loop[0], build::integer(0));
    if (first.is(Kind::Pair)) first = Node(first[1]);
    if (loop[1].present())
      statements.push_back(build::statement(build::assign(loop[1], build::integer(0))));
    const Node& value = loop[2].is(Kind::ByReference) ? loop[2][0] : loop[2];
    statements.push_back(build::statement(build::assign(value, std::move(first))));
  }
  return statements;
}

}  // namespace

const Node* bound_of(const Node& loop) {
  if (!is_loop(loop) || loop.is(Kind::Foreach)) return nullptr;
  const Node* condition = &loop[loop.is(Kind::While) ? 0 : 1];
  if (loop.is(Kind::For) && !condition->children.empty()) condition = &condition->children.back();
  return is_ordering(*condition) && (*condition)[1].is(Kind::Integer) ? &(*condition)[1] : nullptr;
}

bool is_loop_skeleton(const Site& site) {
  if (is_for_clause(site)) return site.parent->index != 1 || is_ordering(site.node);
  return site.is(Kind::Variable) && site.index == 0 && is_for_clause(*site.parent);
}

const Site* outermost_loop(const Site& site) {
  const Site* loop = nullptr;
  for (const Site* above = site.parent; above != site.scope; above = above->parent) {
    if (is_loop(above->node)) loop = above;
  }
  return loop;
}

void run_once(const Site& outer, const Node& body, Rewrite& rewrite) {
  if (is_loop(outer.node) || outer.is(Kind::Switch)) release_jumps(outer, rewrite);
  Nodes statements = first_values(outer.node);
  for (Node& statement : rewrite.apply(body).children) statements.push_back(std::move(statement));
  rewrite.splice(outer.node, std::move(statements));
}

}  // namespace offtrace::reducers
