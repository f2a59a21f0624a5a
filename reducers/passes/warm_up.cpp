// Makes the program run longer, so that it gets hot without lowered thresholds.
#include "engine/syntax/literals.h"
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"
#include "reducers/passes/settings.h"

namespace offtrace::reducers {
namespace {

Edit raising(const std::vector<const Node*>& bounds, std::int64_t trips) {
  return [bounds, trips](Rewrite& rewrite) {
    for (const Node* bound : bounds) {
      if (syntax::integer_value(*bound) < trips) rewrite.replace(*bound, build::integer(trips));
    }
  };
}

bool is_declaration(const Node& node) {
  return node.is(Kind::Function) || node.is(Kind::ClassLike) || node.is(Kind::Const) ||
         node.is(Kind::Declare) || node.is(Kind::Namespace) || node.is(Kind::Use) ||
         node.is(Kind::Attributed) || node.is(Kind::HaltCompiler);
}

// Puts the file's own code in a loop.
Edit repeating(const Outline& outline, std::int64_t trips) {
  return [&outline, trips](Rewrite& rewrite) {
    Nodes body;
    const Node* last = nullptr;
    for (const Node& statement : outline.root().node.children) {
      if (is_declaration(statement)) continue;
      body.push_back(statement);
      rewrite.remove(statement);
      last = &statement;
    }
    if (last == nullptr) return;
    rewrite.replace(*last, build::counted_for(unused_variable_name(outline, "round"),
                                              build::integer(trips), std::move(body)));
  };
}

Edits propose(const Outline& outline) {
  std::vector<const Node*> bounds;
  for (const Site& site : outline) {
    if (const Node* bound = bound_of(site.node)) bounds.push_back(bound);
  }
  Edits edits;
  for (const std::int64_t trips : {100, 200, 1000}) {
    for (const Node* bound : bounds) edits.push_back(raising({bound}, trips));
  }
  edits.push_back(raising(bounds, 100));
  for (const std::int64_t trips : {200, 1000}) edits.push_back(repeating(outline, trips));
  return edits;
}

}  // namespace

bool warm_up(Search& search) {
  const Reproducer& best = search.best();
  if (at_defaults(search.profile(), best).configuration == best.configuration &&
      search.outline().root().node.text.empty()) {
    return false;
  }
  const Edits edits = propose(search.outline());
  const auto make = [&](std::size_t index) {
    const std::optional<Reproducer> candidate = search.edited(edits[index]);
    return candidate ? std::optional(at_defaults(search.profile(), *candidate)) : std::nullopt;
  };
  return search.choose(0, edits.size(), make).has_value();
}

}  // namespace offtrace::reducers
