// Finds declarations, uses, variables and calls.
#include "reducers/names.h"

#include <algorithm>
#include <map>
#include <utility>

namespace offtrace::reducers {
namespace {

using Space = Symbol::Space;

bool is_predefined(const std::string& variable) {
  const bool is_superglobal =
      variable.size() > 3 && variable[0] == '_' && variable[1] >= 'A' && variable[1] <= 'Z';
  return is_superglobal || variable == "this" || variable == "GLOBALS";
}

bool is_promoted(const Node& parameter) {
  return parameter.has(Flag::Public) || parameter.has(Flag::Protected) ||
         parameter.has(Flag::Private) || parameter.has(Flag::Readonly);
}

Symbol symbol(Space space, const Site& site) {
  return {space, space == Space::Property ? site.node.text : key_of(site.node.text)};
}

}  // namespace

std::optional<Symbol> declared_by(const Site& site) {
  switch (site.node.kind) {
    case Kind::Function: return symbol(Space::Function, site);
    case Kind::Method: return symbol(Space::Method, site);
    case Kind::EnumCase: return symbol(Space::Constant, site);
    case Kind::Label: return symbol(Space::Label, site);
    case Kind::ClassLike:
      if (site.node.text.empty()) return std::nullopt;
      return symbol(Space::Class, site);
    case Kind::Parameter:
      if (!is_promoted(site.node)) return std::nullopt;
      return symbol(Space::Property, site);
    case Kind::Declarator:
      if (site.statement->is(Kind::Properties)) return symbol(Space::Property, site);
      if (site.statement->is(Kind::Static) || site.statement->is(Kind::Declare))
        return std::nullopt;
      return symbol(Space::Constant, site);
    default: return std::nullopt;
  }
}

std::optional<Symbol> used_by(const Site& site) {
  switch (site.node.kind) {
    case Kind::Constant: return symbol(Space::Constant, site);
    case Kind::Goto: return symbol(Space::Label, site);
    case Kind::Name: return symbol(site.is_in(Kind::Call) ? Space::Function : Space::Class, site);
    case Kind::Identifier:
      if (site.is_in(Kind::ClassConstant)) return symbol(Space::Constant, site);
      if (site.is_in(Kind::Property) || site.is_in(Kind::StaticProperty)) {
        return symbol(Space::Property, site);
      }
      return symbol(site.is_in(Kind::Import) ? Space::Class : Space::Method, site);
    default: return std::nullopt;
  }
}

bool mentions_variable(const Site& site) {
  const bool is_mention = site.is(Kind::Variable) || site.is(Kind::Parameter) ||
                          (site.is(Kind::Declarator) && site.is_in(Kind::Static));
  return is_mention && !is_predefined(site.node.text);
}

bool defines_variable(const Site& mention) {
  return !mention.is(Kind::Variable) || mention.role == Role::Written;
}

std::vector<Variable> variables_of(const Outline& outline) {
  std::vector<Variable> variables;
  std::map<std::pair<const Site*, std::string_view>, std::size_t> positions;
  for (const Site& site : outline) {
    if (!mentions_variable(site)) continue;
    const auto [entry, is_new] =
        positions.try_emplace({site.scope, site.node.text}, variables.size());
    if (is_new) variables.push_back({site.node.text, site.scope});
    variables[entry->second].mentions.push_back(&site);
  }
  return variables;
}

std::vector<const Site*> calls_of(const Outline& outline, const Site& function) {
  const std::string key = key_of(function.node.text);
  const Site* owner = function.parent;
  while (owner != nullptr && !owner->is(Kind::ClassLike)) owner = owner->parent;
  const bool is_constructor = owner != nullptr && key == "__construct";

  std::vector<const Site*> calls;
  for (const Site& site : outline) {
    if (!is_call(site.node) || site.is(Kind::Call) != function.is(Kind::Function)) continue;
    const std::string callee = callee_of(site.node);
    if (site.is(Kind::New) ? is_constructor && callee == key_of(owner->node.text)
                           : !is_constructor && callee == key) {
      calls.push_back(&site);
    }
  }
  return calls;
}

std::string unused_variable_name(const Outline& outline, const std::string& stem) {
  std::string name = stem;
  const auto has_name = [&](const Site& site) {
    return mentions_variable(site) && site.node.text == name;
  };
  for (int number = 2; std::any_of(outline.begin(), outline.end(), has_name); ++number) {
    name = stem + std::to_string(number);
  }
  return name;
}

}  // namespace offtrace::reducers
