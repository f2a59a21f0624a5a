#include "reducers/application/eviction.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/syntax/printer.h"
#include "support/hash.h"

namespace offtrace::reducers {
namespace {

bool is_layout(const Node& node) {
  return node.is(Kind::Comment) || node.is(Kind::BlankLine) || node.is(Kind::Shebang);
}

bool is_top_level(const Site& site) {
  return site.is_in(Kind::File) || (site.is_in(Kind::Block) && site.parent->is_in(Kind::Namespace));
}

const Site& top_level_round(const Site& site) {
  return is_top_level(site) ? site : top_level_round(*site.parent);
}

// The headings that are in force there, without braces.
Nodes headings_for(const Site& site) {
  const Site* root = &site;
  while (root->parent != nullptr) root = root->parent;
  Nodes headings;
  for (const Site& earlier : std::span(root, &site)) {
    if (earlier.is(Kind::Namespace)) {
      std::erase_if(headings, [](const Node& each) { return !each.is(Kind::Declare); });
      if (!earlier.node.text.empty())
        headings.push_back(
            build::named(Kind::Namespace, earlier.node.text, build::nodes(build::none())));
    } else if (is_heading(earlier.node)) {
      headings.push_back(earlier.node);
    }
  }
  return headings;
}

Node evaluating(const Site& place, Node statement) {
  Node file = build::node(Kind::File, headings_for(place));
  file.children.push_back(std::move(statement));
  std::string code = syntax::print(file).substr(std::string_view("<?php").size());
  return build::named(Kind::Include, "eval", build::nodes(build::string(std::move(code))));
}

// PHP hoists a declaration, so what takes its place has to come before any code of its namespace.
const Node& start_for(const Site& site) {
  const Site& top = top_level_round(site);
  const Node* start = &top.node;
  for (std::size_t index = top.index; index-- > 0;) {
    const Node& earlier = top.parent->node[index];
    if (earlier.is(Kind::Namespace)) break;
    if (!is_heading(earlier) && !is_layout(earlier)) start = &earlier;
  }
  // A comment belongs to what follows it.
  while (start != top.parent->node.children.data() && start[-1].is(Kind::Comment)) --start;
  return *start;
}

// With its comment, which may have annotations.
Node as_trait(const Site& member, const std::string& name, Rewrite& rewrite) {
  Nodes members = build::nodes(member.node);
  if (member.index > 0 && member.parent->node[member.index - 1].is(Kind::Comment)) {
    members.insert(members.begin(), member.parent->node[member.index - 1]);
    rewrite.remove(member.parent->node[member.index - 1]);
  }
  return build::with(Flag::Trait, build::named(Kind::ClassLike, name,
                                               build::nodes(build::none(), build::list(),
                                                            build::list(std::move(members)))));
}

// One with a trait is not hoisted either.
bool was_hoisted(const Site& owner) {
  return is_top_level(with_attributes(owner)) && !owner.node[0].present() &&
         owner.node[1].children.empty() &&
         std::ranges::count(owner.node[2].children, Kind::TraitUse, &Node::kind) == 0;
}

}  // namespace

void evict(std::span<const Routine* const> routines, Rewrite& rewrite) {
  std::map<const Node*, Nodes> insertions;
  std::vector<const Site*> hoisted;
  for (const Routine* routine : routines) {
    const Site& whole = with_attributes(*routine->site);
    if (routine->owner == nullptr) {
      Node declaring = build::statement(evaluating(whole, whole.node));
      if (!is_top_level(whole)) {
        rewrite.replace(whole.node, std::move(declaring));
        continue;
      }
      rewrite.remove(whole.node);
      insertions[&start_for(whole)].push_back(std::move(declaring));
      continue;
    }
    const std::string trait =
        fmt::format("Offtrace{:x}", support::stable_hash(routine->name, whole.node.line));
    insertions[&start_for(whole)].push_back(
        build::statement(evaluating(whole, as_trait(whole, trait, rewrite))));
    rewrite.replace(
        whole.node,
        build::node(Kind::TraitUse,
                    build::nodes(build::list(build::nodes(build::name(trait))), build::list())));
    const Site* owner = &with_attributes(*routine->owner);
    if (was_hoisted(*routine->owner) && std::ranges::count(hoisted, owner) == 0)
      hoisted.push_back(owner);
  }
  for (const Site* owner : hoisted) {
    insertions[&start_for(*owner)].push_back(rewrite.apply(owner->node));
    rewrite.remove(owner->node);
  }
  for (auto& [start, statements] : insertions) {
    if (Node own = rewrite.result_of(*start); own.present()) statements.push_back(std::move(own));
    rewrite.splice(*start, std::move(statements));
  }
}

void evict_body(const Routine& routine, Rewrite& rewrite) {
  const Node& function = routine.site->node;
  if (function.is(Kind::Properties)) return;
  Node evaluated = evaluating(*routine.site, function[2]);
  const bool returns = key_of(function[1].text) != "void" && key_of(function[1].text) != "never";
  rewrite.replace(function[2],
                  build::block(build::nodes(returns ? build::return_value(std::move(evaluated))
                                                    : build::statement(std::move(evaluated)))));
}

void evict_closure(const Site& closure, bool is_control, Rewrite& rewrite) {
  const Node& whole = with_attributes(closure).node;
  Node evaluated = evaluating(closure, build::return_value(is_control ? build::null() : whole));
  rewrite.replace(whole, is_control ? build::binary(Operator::Coalesce, std::move(evaluated), whole)
                                    : std::move(evaluated));
}

}  // namespace offtrace::reducers
