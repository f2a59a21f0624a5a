// Finds bounds, counters and enclosing loops.
#include "reducers/passes/loops.h"

namespace offtrace::reducers {
namespace {

bool is_for_clause(const Site& site) {
  return site.is_in(Kind::List) && site.parent->is_in(Kind::For);
}

bool is_ordering(const Node& node) {
  return node.is(Kind::Binary) && node.op >= Operator::Less && node.op <= Operator::GreaterOrEqual;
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

}  // namespace offtrace::reducers
