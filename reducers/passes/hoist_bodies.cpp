// Replaces a compound statement with one of its bodies.
#include "engine/syntax/literals.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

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

Edit running_once(const Site& outer, const Node& body) {
  return [&](Rewrite& rewrite) {
    if (is_loop(outer.node) || outer.is(Kind::Switch)) release_jumps(outer, rewrite);
    Nodes statements = first_values(outer.node);
    for (Node& statement : rewrite.apply(body).children) statements.push_back(std::move(statement));
    rewrite.splice(outer.node, std::move(statements));
  };
}

void propose_for_if(const Site& site, Edits& edits) {
  const Node& node = site.node;
  edits.push_back(running_once(site, node[1]));
  if (node[2].is(Kind::If)) edits.push_back(replacing(node, node[2]));
  if (!node[2].is(Kind::Block)) return;
  edits.push_back(running_once(site, node[2]));
  edits.emplace_back(
      [&](Rewrite& rewrite) { rewrite.replace(node, build::if_then(node[0], node[2].children)); });
  if (!node[1].children.empty()) return;
  edits.emplace_back([&](Rewrite& rewrite) {
    rewrite.replace(node, build::if_then(build::unary(Operator::Not, node[0]), node[2].children));
  });
}

void propose_for(const Site& site, Edits& edits) {
  const Node& node = site.node;
  switch (node.kind) {
    case Kind::Block:
      if (site.is_in(Kind::Block) || site.is_in(Kind::File))
        edits.push_back(running_once(site, node));
      return;
    case Kind::If: return propose_for_if(site, edits);
    case Kind::DoWhile: return edits.push_back(running_once(site, node[0]));
    case Kind::While:
    case Kind::For:
    case Kind::Foreach:
    case Kind::Declare:
    case Kind::Namespace: return edits.push_back(running_once(site, node.children.back()));
    case Kind::Try:
      edits.push_back(running_once(site, node[0]));
      if (node[2].present()) edits.push_back(running_once(site, node[2]));
      [[fallthrough]];
    case Kind::Switch:
      for (const Node& clause : node[1].children) {
        edits.push_back(running_once(site, clause.children.back()));
      }
      return;
    default: return;
  }
}

}  // namespace

bool hoist_bodies(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) propose_for(site, edits);
    return edits;
  });
}

}  // namespace offtrace::reducers
