// Gives short names in order of appearance, so that two reductions of one bug look alike:
// $a, $b for variables, $i, $j for loop counters, f, g for functions and A, B for classes.
#include <algorithm>
#include <map>
#include <set>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

using Space = Symbol::Space;

// Variables and properties share their names, since a promoted parameter is both.
std::optional<Symbol> named_by(const Site& site) {
  if (mentions_variable(site) || site.is(Kind::NamedArgument))
    return Symbol{Space::Property, site.node.text};
  if (std::optional<Symbol> declared = declared_by(site)) return declared;
  return used_by(site);
}

bool is_counter(const Site& site) {
  return site.is(Kind::Variable) && site.is_changed() && site.statement->is(Kind::For);
}

std::string_view letters_for(Space space) {
  switch (space) {
    case Space::Function: return "fgh";
    case Space::Class: return "ABCDEFGH";
    case Space::Method: return "mn";
    case Space::Property: return "abcdeuvwxyz";
    case Space::Constant: return "XYZ";
    case Space::Label: return "L";
  }
  return "";
}

// The letters, and then the first with a number.
std::string short_name(std::string_view letters, std::size_t position) {
  if (position < letters.size()) return {letters[position]};
  return letters[0] + std::to_string(position - letters.size() + 2);
}

struct NewName {
  Symbol symbol;
  std::string text;
};

// For all that the program itself declares.
std::vector<NewName> plan(const Outline& outline) {
  std::set<std::string> counters;
  for (const Site& site : outline) {
    if (is_counter(site)) counters.insert(site.node.text);
  }
  std::vector<NewName> names;
  std::set<Symbol> planned;
  std::map<std::string_view, std::size_t> given;
  for (const Site& site : outline) {
    const std::optional<Symbol> symbol =
        mentions_variable(site) ? named_by(site) : declared_by(site);
    if (!symbol || symbol->key.starts_with("__") || !planned.insert(*symbol).second) continue;
    const bool counts = symbol->space == Space::Property && counters.contains(symbol->key);
    const std::string_view letters = counts ? "ijkl" : letters_for(symbol->space);
    names.push_back({*symbol, short_name(letters, given[letters]++)});
  }
  return names;
}

Edit renaming(const Outline& outline, std::span<const NewName> names) {
  std::map<Symbol, std::string> texts;
  for (const NewName& name : names) texts[name.symbol] = name.text;
  return [&outline, texts = std::move(texts)](Rewrite& rewrite) {
    for (const Site& site : outline) {
      const std::string& text = site.node.text;
      auto entry = texts.end();
      if (const std::optional<Symbol> symbol = named_by(site)) entry = texts.find(*symbol);
      // A string may be a callable.
      for (const Space space : {Space::Function, Space::Class, Space::Method}) {
        if (site.is(Kind::String) && entry == texts.end())
          entry = texts.find({space, key_of(text)});
      }
      if (entry != texts.end())
        rewrite.rename(site.node, text.substr(0, text.rfind('\\') + 1) + entry->second);
    }
  };
}

bool is_taken(const Outline& outline, const NewName& name) {
  return std::any_of(outline.begin(), outline.end(), [&](const Site& site) {
    const std::optional<Symbol> symbol = named_by(site);
    return symbol && symbol->space == name.symbol.space && key_of(symbol->key) == key_of(name.text);
  });
}

// `++$i;` and `$i++;` are the same statement, and the second is the usual one.
void use_postfix(const Outline& outline, Rewrite& rewrite) {
  for (const Site& site : outline) {
    const Operator op = site.node.op;
    if (op != Operator::PreIncrement && op != Operator::PreDecrement) continue;
    const bool is_step =
        site.is_in(Kind::List) && site.parent->is_in(Kind::For) && site.parent->index == 2;
    if (!is_step && !site.is_in(Kind::ExpressionStatement)) continue;
    rewrite.replace(site.node, build::unary(op == Operator::PreIncrement ? Operator::PostIncrement
                                                                         : Operator::PostDecrement,
                                            site.node[0]));
  }
}

}  // namespace

bool rename_everything(Search& search) {
  bool improved = search.choose([&](Rewrite& rewrite) { use_postfix(search.outline(), rewrite); });
  const std::vector<NewName> names = plan(search.outline());
  if (search.choose(renaming(search.outline(), names))) return true;
  // Some name matters, perhaps to an interface of PHP's own or to the text of a warning.
  for (const NewName& name : names) {
    if (!is_taken(search.outline(), name))
      improved |= search.choose(renaming(search.outline(), {&name, 1}));
  }
  return improved;
}

}  // namespace offtrace::reducers
