// Answers the shells' completion scripts, from the same tables that --help is made of.

#include <algorithm>
#include <array>

#include "cli/commands/commands.h"
#include "cli/parser.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using Words = std::vector<std::string>;

struct CommandRow {
  std::string_view name;
  std::unique_ptr<Command> (*make)();
};

#define ROW(name, summary) CommandRow{#name, make_##name},
constexpr std::array kCommandRows = {OFFTRACE_COMMANDS(ROW)};
#undef ROW

Words alternatives(std::string_view text, char separator) {
  const std::vector<std::string_view> parts = support::split(text, separator);
  return {parts.begin(), parts.end()};
}

Words candidates_within(Command& command, const std::string& previous, const std::string& current) {
  Usage usage;
  command.describe(usage);
  Words names = {"--help"};
  for (const Option& option : usage.options) {
    if (!option.name.starts_with('-')) continue;
    for (const std::string& name : alternatives(option.name, ',')) {
      names.push_back(name);
      if (name != previous || option.placeholder.empty()) continue;
      const bool lists_values = support::contains(option.placeholder, "|");
      return lists_values ? alternatives(option.placeholder, '|') : option.choices;
    }
  }
  return current.starts_with('-') ? names : Words();
}

Words candidates_for(const Words& words) {
  Words commands;
  for (const CommandRow& row : kCommandRows) {
    commands.emplace_back(row.name);
    if (words.size() > 1 && words.front() == row.name) {
      return candidates_within(*row.make(), words[words.size() - 2], words.back());
    }
  }
  if (words.size() > 1) return {};
  return words.back().starts_with('-') ? Words{"--help", "--version"} : commands;
}

}  // namespace

Words completions(Words words) {
  // bash makes three words of --mode=tracing.
  if (words.empty() || words.back() == "=") words.emplace_back();
  std::erase(words, "=");
  Words candidates = candidates_for(words);
  std::erase_if(candidates,
                [&](const std::string& word) { return !word.starts_with(words.back()); });
  return candidates;
}

}  // namespace offtrace::cli
