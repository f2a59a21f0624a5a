// Replaces an expression with a value that it had in the reference run, or else with 0 or 1.
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"
#include "reducers/passes/probe.h"

namespace offtrace::reducers {
namespace {

bool is_replaceable(const Site& site) {
  if (!site.is_value() || site.is_in(Kind::ExpressionStatement) || is_loop_skeleton(site)) {
    return false;
  }
  return site.is(Kind::Array) ? !site.is_constant && !is_literal(site.node)
                              : !is_literal(site.node);
}

// A call around it would be an error in a constant expression, and would defeat `??`.
bool can_be_probed(const Site& site) {
  return !site.is_constant && site.role == Role::Read;
}

Edits propose(Search& search) {
  std::vector<const Site*> probed;
  for (const Site& site : search.outline()) {
    if (is_replaceable(site) && can_be_probed(site)) probed.push_back(&site);
  }
  std::vector<Nodes> seen = probe_values(search, probed);

  Edits edits;
  std::size_t next = 0;
  for (const Site& site : search.outline()) {
    if (!is_replaceable(site)) continue;
    Nodes values = can_be_probed(site) ? std::move(seen[next++]) : Nodes();
    // A constant condition is the same as a body on its own, which hoist_bodies has tried.
    if (site.is_in(Kind::If)) continue;
    if (values.empty()) values = build::nodes(build::integer(0), build::integer(1));
    if (site.size > 1 && values[0].children.size() > 1) values.push_back(build::integer(0));
    for (Node& value : values) edits.push_back(replacing(site.node, std::move(value)));
  }
  return edits;
}

}  // namespace

bool substitute_values(Search& search) {
  return search.shrink([&](const Outline&) { return propose(search); });
}

}  // namespace offtrace::reducers
