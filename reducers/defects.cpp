// Looks for undefined names, endless loops, and jumps out of no loop.
#include "reducers/defects.h"

#include <algorithm>

namespace offtrace::reducers {
namespace {

// `use` lists a variable outside the closure, and defines it inside.
bool is_captured(const Variable& variable) {
  if (!variable.scope->is(Kind::Closure)) return false;
  const std::vector<Node>& captures = variable.scope->node[3].children;
  return std::any_of(captures.begin(), captures.end(), [&](const Node& capture) {
    return (capture.is(Kind::ByReference) ? capture[0] : capture).text == variable.name;
  });
}

bool is_undefined(const Variable& variable) {
  bool is_needed = false;
  for (const Site* mention : variable.mentions) {
    if (defines_variable(*mention)) return false;
    is_needed = is_needed || mention->role != Role::Tested;
  }
  return is_needed && !is_captured(variable);
}

bool may_leave_loop(const Site& site) {
  return site.is(Kind::Break) || site.is(Kind::Return) || site.is(Kind::Goto) ||
         site.is(Kind::Exit) || site.is(Kind::Yield) || site.node.op == Operator::Throw ||
         (site.is(Kind::Continue) && site.node[0].present());
}

// Whether the condition reads only plain variables, and nothing in the loop changes them.
bool is_endless(const Site& loop) {
  const Site& condition = loop.child(loop.is(Kind::While) ? 0 : 1);
  std::set<std::string_view> tested;
  for (const Site& site : condition.subtree()) {
    if (is_call(site.node) || site.is(Kind::Property) || site.is(Kind::StaticProperty))
      return false;
    if (site.is(Kind::Variable)) tested.insert(site.node.text);
  }
  std::span<const Site> repeated = loop.subtree();
  if (loop.is(Kind::For)) repeated = repeated.subspan(1 + loop.child(0).size);
  return std::none_of(repeated.begin(), repeated.end(), [&](const Site& site) {
    if (!site.is(Kind::Variable)) return may_leave_loop(site);
    const bool is_argument = site.is_in(Kind::List) && is_call(site.parent->parent->node);
    return (site.is_changed() || is_argument) && tested.contains(site.node.text);
  });
}

bool is_stray(const Site& jump) {
  for (const Site* outer = jump.parent; outer != jump.scope; outer = outer->parent) {
    if (is_loop(outer->node) || outer->is(Kind::Switch)) return false;
  }
  return true;
}

}  // namespace

Defects::Defects(const Outline& outline) {
  for (const Variable& variable : variables_of(outline)) {
    if (is_undefined(variable)) undefined_variables_.insert(variable.name);
  }
  for (const Site& site : outline) {
    if (auto symbol = declared_by(site)) declared_.insert(std::move(*symbol));
    if (auto symbol = used_by(site)) used_.insert(std::move(*symbol));
    if (is_loop(site.node) && !site.is(Kind::Foreach) && is_endless(site)) ++endless_loops_;
    if ((site.is(Kind::Break) || site.is(Kind::Continue)) && is_stray(site)) ++stray_jumps_;
  }
}

bool Defects::worse_than(const Defects& before) const {
  if (endless_loops_ > before.endless_loops_ || stray_jumps_ > before.stray_jumps_) return true;
  if (!std::includes(before.undefined_variables_.begin(), before.undefined_variables_.end(),
                     undefined_variables_.begin(), undefined_variables_.end())) {
    return true;
  }
  // A property needs no declaration.
  return std::any_of(used_.begin(), used_.end(), [&](const Symbol& symbol) {
    return symbol.space != Symbol::Space::Property && before.declared_.contains(symbol) &&
           !declared_.contains(symbol);
  });
}

}  // namespace offtrace::reducers
