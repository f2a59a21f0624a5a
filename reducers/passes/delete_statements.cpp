// Deletes statements, members, cases and catch clauses, from the outermost level inwards.
#include "reducers/passes/chunks.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

bool is_deletable(const Site& site) {
  if (site.is_in(Kind::Block) || site.is_in(Kind::File)) return true;
  if (site.is_in(Kind::If) || site.is_in(Kind::Try)) return site.index == 2 && site.node.present();
  if (!site.is_in(Kind::List)) return false;
  const Node& item = site.is(Kind::Attributed) ? site.node[1] : site.node;
  return category_of(item.kind) == syntax::Category::Member || item.is(Kind::Case) ||
         item.is(Kind::Catch) || item.is(Kind::Hook) || item.is(Kind::TraitAlias) ||
         item.is(Kind::TraitPrecedence);
}

// An `elseif` is on the level of its `if`, or a long chain would make as many levels.
bool opens_level(const Site& site) {
  return is_deletable(site) && !site.is_in(Kind::If) && !site.is_in(Kind::Try);
}

NodeList nodes_at_level(const Outline& outline, std::size_t level) {
  NodeList nodes;
  std::vector<const Site*> open;
  for (const Site& site : outline) {
    while (!open.empty() && !open.back()->contains(site)) open.pop_back();
    if (open.size() == level && is_deletable(site)) nodes.push_back(&site.node);
    if (opens_level(site)) open.push_back(&site);
  }
  return nodes;
}

}  // namespace

bool delete_statements(Search& search) {
  bool improved = false;
  for (std::size_t level = 0; !nodes_at_level(search.outline(), level).empty(); ++level) {
    if (!delete_in_chunks(search, [&](const Outline& now) { return nodes_at_level(now, level); })) {
      continue;
    }
    // Declarations that have just lost their last use are not worth entering.
    delete_unused(search);
    improved = true;
  }
  return improved;
}

}  // namespace offtrace::reducers
