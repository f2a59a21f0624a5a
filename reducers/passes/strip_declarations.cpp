// Removes what only decorates a declaration: types, defaults, modifiers, attributes and namespaces.
#include <array>

#include "reducers/passes/chunks.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// Whether the declaration is complete without this child.
bool is_optional(const Site& site) {
  if (site.parent == nullptr || !site.node.present()) return false;
  if (is_function(site.parent->node)) return site.index == (site.is_in(Kind::Hook) ? 0 : 1);
  switch (site.parent->node.kind) {
    case Kind::Parameter: return true;
    case Kind::Properties: return site.index != 1;
    case Kind::ClassConstants:
    case Kind::Yield: return site.index == 0;
    case Kind::Catch:
    case Kind::Foreach: return site.index == 1;
    case Kind::Declarator:
      return site.statement->is(Kind::Properties) || site.statement->is(Kind::Static);
    default: return false;
  }
}

Sites optional_parts(const Outline& outline) {
  Sites sites;
  for (const Site& site : outline) {
    if (is_optional(site)) sites.push_back(&site);
  }
  return sites;
}

Edit clearing(const Node& node, Flag flag) {
  return [&node, flag](Rewrite& rewrite) {
    Node plainer = node;
    plainer.clear(flag);
    rewrite.replace(node, std::move(plainer));
  };
}

void drop_qualifiers(const Outline& outline, Rewrite& rewrite) {
  for (const Site& site : outline) {
    const std::string& name = site.node.text;
    if ((site.is(Kind::Name) || site.is(Kind::Constant)) && name.find('\\') != std::string::npos)
      rewrite.rename(site.node, name.substr(name.rfind('\\') + 1));
  }
}

Edits propose_plainer(const Outline& outline) {
  constexpr std::array kFlags = {Flag::Public,    Flag::Protected,    Flag::Private,
                                 Flag::PublicSet, Flag::ProtectedSet, Flag::PrivateSet,
                                 Flag::Static,    Flag::Abstract,     Flag::Final,
                                 Flag::Readonly,  Flag::ByReference,  Flag::Variadic};
  Edits edits;
  for (const Site& site : outline) {
    if (site.is(Kind::Attributed)) edits.push_back(replacing(site.node, site.node[1]));
    if (category_of(site.node.kind) == syntax::Category::Type) {
      for (const Node& part : site.node.children) edits.push_back(replacing(site.node, part));
    }
    for (const Flag flag : kFlags) {
      if (site.node.has(flag)) edits.push_back(clearing(site.node, flag));
    }
  }
  return edits;
}

}  // namespace

bool strip_declarations(Search& search) {
  bool improved = delete_in_chunks(search, optional_parts);
  improved |= search.shrink(propose_plainer);
  improved |= flatten_namespaces(search);
  // A qualified name is one token, like a plain one, so shrink() would see no gain.
  improved |= search.choose([&](Rewrite& rewrite) { drop_qualifiers(search.outline(), rewrite); });
  return improved;
}

}  // namespace offtrace::reducers
