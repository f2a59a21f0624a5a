// Replaces a compound statement with one of its bodies.
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

Edit running_once(const Site& outer, const Node& body) {
  return [&](Rewrite& rewrite) { run_once(outer, body, rewrite); };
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

void propose_bodies_of(const Site& site, Edits& edits) {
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
    for (const Site& site : outline) propose_bodies_of(site, edits);
    return edits;
  });
}

}  // namespace offtrace::reducers
