#include "fuzz/generator/wild/grammar.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "fuzz/generator/wild/declaration_forms.h"
#include "fuzz/generator/wild/statement_forms.h"
#include "fuzz/generator/wild/value_forms.h"
#include "support/text.h"

namespace offtrace::fuzz::wild {
namespace {

constexpr std::string_view kMarks = "#?+-";

unsigned setting_named(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames = {"main", "function",  "method",
                                                      "loop", "generator", "own"};
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw std::logic_error("no setting " + std::string(name));
  return 1U << (found - kNames.begin());
}

int number_in(std::string_view text) {
  return std::atoi(std::string(text).c_str());
}

// Removes and returns the text up to the next mark.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(kMarks));
  text.remove_prefix(word.size());
  return word;
}

Hole read_hole(std::string_view text) {
  if (text.starts_with('?')) return {.symbol = std::string(text.substr(1)), .needs_mention = true};
  Hole hole = {std::string(take_word(text))};
  while (!text.empty()) {
    const char mark = text.front();
    text.remove_prefix(1);
    const std::string_view word = take_word(text);
    if (mark == '#') hole.number = number_in(word);
    if (mark == '?') hole.chance = number_in(word);
    if (mark == '+') hole.sets |= setting_named(word);
    if (mark == '-') hole.clears |= setting_named(word);
  }
  return hole;
}

// PHP's own `<` has a space or another sign after it.
void add_parts(std::string_view text, Form& form) {
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] != '<' || (std::islower(text[at + 1]) == 0 && text[at + 1] != '?')) continue;
    const std::size_t end = text.find('>', at);
    form.parts.push_back({text.substr(0, at), read_hole(text.substr(at + 1, end - at - 1))});
    return add_parts(text.substr(end + 1), form);
  }
  form.parts.push_back({text});
}

class Reader {
 public:
  Grammar read() && {
    for (const std::string_view text : {kValueForms, kStatementForms, kDeclarationForms}) {
      for (const std::string_view line : support::split_lines(text)) {
        if (line.empty() || line.starts_with("//")) continue;
        if (line.starts_with("    ")) {
          add_parts(line.substr(3), grammar_.forms.back());
        } else {
          line.starts_with(' ') ? read_forms(line) : read_heading(line.substr(0, line.size() - 1));
        }
      }
    }
    return std::move(grammar_);
  }

 private:
  void read_heading(std::string_view line) {
    const std::vector<std::string_view> words = support::split(line, ' ');
    const std::string name(words.front());
    if (name.starts_with('@') && !grammar_.symbols.contains(name))
      grammar_.declarations.push_back(name.substr(1));
    symbol_ = &grammar_.symbols[name];
    heading_ = {};
    for (std::size_t index = 1; index < words.size(); ++index) {
      const std::string_view word = words[index];
      if (word == "value") {
        symbol_->is_value = true;
      } else if (word == "leaf") {
        symbol_->has_leaves = heading_.is_leaf = true;
      } else if (number_in(word) != 0) {
        heading_.since = number_in(word);
      } else {
        heading_.needs |= setting_named(word);
      }
    }
  }

  void read_forms(std::string_view line) {
    while (!(line = support::trim(line)).empty()) {
      const std::string_view text = line.substr(0, line.find("  "));
      line.remove_prefix(text.size());
      symbol_->forms.push_back(grammar_.forms.size());
      add_parts(text, grammar_.forms.emplace_back(heading_));
    }
  }

  Grammar grammar_;
  Symbol* symbol_ = nullptr;
  Form heading_;
};

}  // namespace

const Grammar& grammar() {
  static const Grammar only = Reader().read();
  return only;
}

}  // namespace offtrace::fuzz::wild
