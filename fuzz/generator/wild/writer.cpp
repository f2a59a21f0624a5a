#include "fuzz/generator/wild/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "support/text.h"

namespace offtrace::fuzz::wild {
namespace {

struct Sort {
  std::string_view symbol;
  std::string_view stem;  // of its variables' names
  std::size_t most_variables;
  bool can_grow;  // so it starts afresh in each turn of a hot loop
};

constexpr std::array<Sort, 5> kSorts = {{{"whole", "anyInt", 4, false},
                                         {"scalar", "anyScalar", 3, false},
                                         {"text", "anyText", 2, true},
                                         {"array", "anyArray", 2, true},
                                         {"object", "anyObject", 2, false}}};
constexpr double kCostOfForm = 2;
constexpr std::size_t kFewForms = 8;

const Sort* find_sort(std::string_view symbol) {
  const auto* found = std::ranges::find(kSorts, symbol, &Sort::symbol);
  return found == kSorts.end() ? nullptr : found;
}

}  // namespace

Writer::Writer(Context& context)
    : context_(context),
      random_(context.random),
      taste_(random_.next()),
      mischief_(random_.one_of({0, 0, 0, 2, 6, 20})),
      most_depth_(random_.one_of({1, 2, 2, 3})) {}

bool Writer::adopt(const std::string& variable_name) {
  const auto* sort = std::ranges::find_if(
      kSorts, [&](const Sort& each) { return variable_name.starts_with(each.stem); });
  if (sort != kSorts.end()) variables_[std::string(sort->symbol)].push_back("$" + variable_name);
  return sort != kSorts.end();
}

std::string Writer::write(const std::string& symbol, unsigned settings) {
  std::string code = fill({.symbol = symbol, .sets = settings});
  note_words(code);
  return code;
}

// One declaration may name another, on either side of it.
std::string Writer::write_declarations(const std::set<std::string>& declared) {
  const std::vector<std::string>& names = grammar().declarations;
  std::vector<std::string> texts(names.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (!texts[index].empty() || declared.contains(names[index]) ||
          !context_.program.wild_words.contains(names[index]))
        continue;
      texts[index] = write("@" + names[index], 0) + "\n";
      has_grown = true;
    }
  }
  return support::join(texts, "");
}

void Writer::note_words(std::string_view code) {
  const auto is_letter = [](char each) { return std::isalpha(each) != 0 || each == '_'; };
  for (const auto* end = code.begin(); end != code.end();) {
    const auto* start = std::find_if(end, code.end(), is_letter);
    end = std::find_if_not(start, code.end(), is_letter);
    if (start == code.begin() || start[-1] != '$') context_.program.wild_words.emplace(start, end);
  }
}

std::string Writer::fill(const Hole& hole) {
  if (hole.needs_mention ? !context_.program.wild_words.contains(hole.symbol)
                         : hole.chance < 100 && !random_.percent(hole.chance))
    return {};
  const Override settings(settings_, (settings_ | hole.sets) & ~(hole.clears | kOwn));
  if ((hole.sets & kOwn) == 0) return expand(hole.symbol);
  const Override variables(variables_, {});
  const Override counters(counters_, {});
  const Override depth(depth_, 0);
  const Override own(has_own_variables_, true);
  return complete_scope(expand(hole.symbol));
}

// Only now is it known which variables the scope has.
std::string Writer::complete_scope(std::string code) {
  std::string setup;
  std::string refresh;
  std::string results;
  for (const auto& [sort, names] : Variables(variables_)) {
    for (const std::string& each : names) {
      const bool is_undefined = sort != "object" && sort != "whole" && random_.percent(4);
      const std::string start = fmt::format("{} = {}; ", each, expand(sort + "_start"));
      if (!is_undefined) setup += start;
      if (find_sort(sort)->can_grow || random_.percent(30))
        refresh += is_undefined ? fmt::format("unset({}); ", each) : start;
      if (random_.percent(75)) results += each + (is_undefined ? " ?? null, " : ", ");
    }
  }
  code = support::replace_all(code, "<setup>", setup);
  code = support::replace_all(code, "<refresh>", refresh);
  return support::replace_all(code, "<results>", results);
}

std::string Writer::any_sort() {
  return std::string(random_.pick(kSorts).symbol);
}

// In a scope that is written already, a new variable is left undefined.
std::string Writer::own_variable(const std::string& sort) {
  std::vector<std::string>& names = variables_[sort];
  const Sort& about = *find_sort(sort);
  if (names.empty() ||
      (has_own_variables_ && names.size() < about.most_variables && random_.percent(25)))
    return names.emplace_back("$" + context_.fresh_name(about.stem));
  return random_.pick(names);
}

std::optional<std::string> Writer::built_in(const std::string& symbol) {
  if (symbol == "setup" || symbol == "refresh" || symbol == "results") return "<" + symbol + ">";
  // Time runs from 0 to 160. A brief program takes long strides, so what comes late still comes.
  const bool is_brief = context_.profile.is_brief;
  if (symbol == "tick") return is_brief ? "$time += 29" : "$time++";
  if (symbol == "tick_first") return is_brief ? "($time += 29)" : "++$time";
  if (symbol == "spell") return is_brief ? "160" : "20";
  if (symbol == "label") return context_.fresh_name("label");
  if (symbol == "fresh") return "$" + context_.fresh_name("spare");
  if (symbol == "counter") {
    context_.charge(10 * kCostOfForm);
    return counters_.emplace_back("$" + context_.fresh_name(Type::Tiny));
  }
  if (symbol == "clock")
    return counters_.empty() || random_.percent(30) ? "$time" : random_.pick(counters_);
  if (symbol.ends_with("_variable")) return own_variable(symbol.substr(0, symbol.find('_')));
  return std::nullopt;
}

std::string Writer::expand(std::string symbol) {
  const std::string sort = symbol.substr(0, symbol.find('_'));
  const bool is_operand = symbol == sort || symbol.ends_with("_variable") ||
                          (symbol.ends_with("_literal") && depth_ > 0);
  if (find_sort(sort) != nullptr && is_operand && random_.percent(mischief_))
    symbol.replace(0, sort.size(), any_sort());
  if (std::optional<std::string> text = built_in(symbol)) return *text;

  const Symbol& rules = grammar().symbols.at(symbol);
  const bool ends =
      rules.has_leaves && (depth_ > most_depth_ || random_.percent(rules.is_value ? 40 : 30));
  const Form* form = draw(rules, ends);
  if (form == nullptr) return {};
  const Override depth(depth_, depth_ + (rules.has_leaves ? 1 : 0));
  context_.charge(rules.has_leaves ? kCostOfForm : 0);
  return rules.is_value ? "(" + expand(*form) + ")" : expand(*form);
}

std::string Writer::expand(const Form& form) {
  const Override counters(counters_, counters_);
  std::map<int, std::string> numbered;
  std::string code;
  for (const auto& [text, hole] : form.parts) {
    code += text;
    if (hole.symbol.empty()) continue;
    if (hole.number == 0 || !numbered.contains(hole.number)) numbered[hole.number] = fill(hole);
    code += numbered[hole.number];
  }
  return code;
}

// Each piece of wild code neglects most forms, and so repeats the others.
const Form* Writer::draw(const Symbol& symbol, bool wants_leaf) {
  const Profile& profile = context_.profile;
  std::vector<int> weights;
  weights.reserve(symbol.forms.size());
  for (const std::size_t index : symbol.forms) {
    const Form& form = grammar().forms[index];
    const bool fits = form.is_leaf == wants_leaf && form.since <= profile.php_version &&
                      (form.needs & ~settings_) == 0;
    const bool is_liked =
        symbol.forms.size() <= kFewForms || support::derive_seed(taste_, index) % 3 == 0;
    weights.push_back(fits ? (is_liked ? 12 : 1) * profile.weight_of_form(index) : 0);
  }
  const std::size_t chosen = random_.weighted(weights);
  if (chosen == weights.size()) return nullptr;
  context_.program.forms.push_back(symbol.forms[chosen]);
  return &grammar().forms[symbol.forms[chosen]];
}

}  // namespace offtrace::fuzz::wild
