// Takes classes apart: merges parents and traits into their users, and turns methods and closures
// into functions, and properties into variables.
#include <algorithm>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

const Site* find_class(const Outline& outline, const Node& name) {
  for (const Site& site : outline) {
    if (site.is(Kind::ClassLike) && key_of(site.node.text) == key_of(name.text)) return &site;
  }
  return nullptr;
}

// The name that a member declares first, which is enough to tell an override.
std::string first_name(const Node& member) {
  const bool has_list = member.is(Kind::Properties) || member.is(Kind::ClassConstants);
  return has_list ? '$' + member[1][0].text : key_of(member.text);
}

// `heir` gets the members of the class that `link` names, and takes its place everywhere.
void absorb(const Outline& outline, const Site& heir, const Site& link, Rewrite& rewrite) {
  const Site* donor = find_class(outline, link.node);
  if (donor == nullptr || donor->contains(heir) || heir.contains(*donor)) return;
  for (const Site& site : outline) {
    if (site.is(Kind::Name) && key_of(site.node.text) == key_of(link.node.text)) {
      rewrite.rename(site.node, heir.node.text);
    }
  }
  if (link.parent == &heir) {
    rewrite.replace(link.node, donor->node[0]);
  } else {
    rewrite.remove(link.parent->node.children.size() == 1 ? link.statement->node : link.node);
  }
  const std::vector<Node>& own = heir.node[2].children;
  Node members = rewrite.apply(donor->node[2]);
  std::erase_if(members.children, [&](const Node& member) {
    const std::string name = first_name(member);
    return !name.empty() && std::any_of(own.begin(), own.end(), [&](const Node& other) {
      return first_name(other) == name;
    });
  });
  for (Node& member : rewrite.apply(heir.node[2]).children)
    members.children.push_back(std::move(member));
  rewrite.replace(heir.node[2], std::move(members));
  rewrite.remove(donor->node);
}

// Every use of a subclass becomes a use of its parent.
void dissolve(const Outline& outline, const Site& subclass, Rewrite& rewrite) {
  for (const Site& site : outline) {
    if (site.is(Kind::Name) && key_of(site.node.text) == key_of(subclass.node.text)) {
      rewrite.rename(site.node, subclass.node[0].text);
    }
  }
  rewrite.remove(subclass.node);
}

bool is_own_property(const Site& site) {
  if (site.is(Kind::StaticProperty)) return site.node[1].is(Kind::Identifier);
  return site.is(Kind::Property) && site.node[0].is(Kind::Variable) &&
         site.node[0].text == "this" && site.node[1].is(Kind::Identifier);
}

// The method's properties become variables, which start as the class declares them.
Nodes localise_properties(const Site& owner, const Site& method, Rewrite& rewrite) {
  Nodes statements;
  std::vector<std::string> names;
  for (const Site& site : method.subtree()) {
    if (!is_own_property(site)) continue;
    const std::string& name = site.node[1].text;
    rewrite.replace(site.node, build::variable(name + "_"));
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  for (const std::string& name : names) {
    Node value = build::integer(0);
    for (const Site& site : owner.subtree()) {
      if (site.is(Kind::Declarator) && site.node.text == name && site.node[0].present())
        value = site.node[0];
    }
    statements.push_back(
        build::statement(build::assign(build::variable(name + "_"), std::move(value))));
  }
  return statements;
}

// Every method becomes a function, and the class goes, with the statements that only made objects.
void turn_into_functions(const Outline& outline, const Site& owner, bool keep_class,
                         Rewrite& rewrite) {
  std::vector<const Site*> methods;
  std::vector<const Site*> calls;
  for (const Site& site : owner.subtree()) {
    if (!site.is(Kind::Method) || site.parent->parent != &owner) continue;
    if (!site.node[2].present() || site.node.text.starts_with("__")) continue;
    methods.push_back(&site);
    for (const Site* call : calls_of(outline, site)) calls.push_back(call);
  }
  if (methods.empty()) return;
  std::vector<Nodes> openings;
  openings.reserve(methods.size());
  for (const Site* method : methods)
    openings.push_back(localise_properties(owner, *method, rewrite));
  // From the last, so that a call among another's arguments is done first.
  std::sort(calls.rbegin(), calls.rend());
  for (const Site* call : calls) {
    rewrite.replace(call->node,
                    build::call(call->node[1].text + "_", rewrite.apply(call->node[2]).children));
  }

  Nodes declarations;
  for (std::size_t index = 0; index < methods.size(); ++index) {
    Node function = rewrite.apply(methods[index]->node);
    function = build::named(Kind::Function, function.text + "_", std::move(function.children));
    function[2].children.insert(function[2].children.begin(), openings[index].begin(),
                                openings[index].end());
    declarations.push_back(std::move(function));
    rewrite.remove(methods[index]->node);
  }
  if (keep_class) declarations.push_back(rewrite.apply(owner.node));
  rewrite.splice(owner.node, std::move(declarations));
  for (const Site& site : outline) {
    if (!keep_class && site.is(Kind::New) && site.is_in(Kind::Assign) &&
        site.parent->is_in(Kind::ExpressionStatement) &&
        callee_of(site.node) == key_of(owner.node.text)) {
      rewrite.remove(site.statement->node);
    }
  }
}

// `$f = function () {...}; $f();` becomes `function f() {...} f();`.
void name_closure(const Outline& outline, const Site& closure, Rewrite& rewrite) {
  const Node& holder = closure.parent->node[0];
  const std::string name = holder.text + "_";
  for (auto site = outline.rbegin(); site != outline.rend(); ++site) {
    if (site->is(Kind::Call) && site->node[0] == holder) {
      rewrite.replace(site->node, build::call(name, rewrite.apply(site->node[1]).children));
    }
  }
  Node function = rewrite.apply(closure.node);
  Nodes body = closure.is(Kind::Closure)
                   ? std::move(function[2].children)
                   : build::nodes(build::return_value(std::move(function[2])));
  rewrite.replace(closure.statement->node,
                  build::function(name, std::move(function[0].children), std::move(function[1]),
                                  std::move(body)));
}

void propose_for_class(const Outline& outline, const Site& owner, Edits& edits) {
  for (const bool keep_class : {false, true}) {
    edits.emplace_back([&, keep_class](Rewrite& rewrite) {
      turn_into_functions(outline, owner, keep_class, rewrite);
    });
  }
  if (owner.node[0].is(Kind::Name) && !owner.node.has(Flag::Enum)) {
    edits.emplace_back([&](Rewrite& rewrite) { dissolve(outline, owner, rewrite); });
    edits.emplace_back([&](Rewrite& rewrite) { absorb(outline, owner, owner.child(0), rewrite); });
    edits.push_back(removing(owner.node[0]));
  }
  for (const Site& site : owner.subtree()) {
    if (site.is(Kind::Name) && site.is_in(Kind::List) && site.parent->is_in(Kind::TraitUse)) {
      edits.emplace_back([&](Rewrite& rewrite) { absorb(outline, owner, site, rewrite); });
    }
  }
}

bool is_held_in_variable(const Site& closure) {
  return closure.is_in(Kind::Assign) && closure.parent->node[0].is(Kind::Variable) &&
         closure.parent->is_in(Kind::ExpressionStatement);
}

}  // namespace

bool flatten_classes(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) {
      if (site.is(Kind::ClassLike) && !site.node.text.empty())
        propose_for_class(outline, site, edits);
      if (is_function(site.node) && is_held_in_variable(site)) {
        edits.emplace_back([&](Rewrite& rewrite) { name_closure(outline, site, rewrite); });
      }
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
