// The only file that includes CLI11, which is slow to compile.
#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

struct Subcommand {
  std::unique_ptr<Command> command;
  CLI::App* parser;
  Usage usage;
  std::vector<CLI::Option*> parsed;  // one for each of usage.options
};

CLI::Option* declare(CLI::App& parser, const Option& option) {
  const bool positional = !option.name.starts_with('-');
  if (!positional && option.placeholder.empty()) {
    return parser.add_flag(option.name, option.help)->disable_flag_override();
  }
  CLI::Option* declared = parser.add_option(option.name, CLI::callback_t(), option.help);
  declared->type_name(option.placeholder)->required(option.required);
  if (option.repeatable) declared->take_all();
  if (option.repeatable && positional) declared->expected(1, -1)->allow_extra_args();
  return declared;
}

Subcommand declare(CLI::App& parent, const std::string& name, const std::string& summary,
                   std::unique_ptr<Command> command) {
  Subcommand subcommand{std::move(command), parent.add_subcommand(name, summary)};
  subcommand.command->describe(subcommand.usage);
  for (const Option& option : subcommand.usage.options) {
    subcommand.parsed.push_back(declare(*subcommand.parser, option));
  }
  const std::vector<std::string>& examples = subcommand.usage.examples;
  subcommand.parser->footer(examples.empty() ? ""
                                             : "Examples:\n  " + support::join(examples, "\n  "));
  return subcommand;
}

void deliver(const Option& option, const CLI::Option& parsed, const std::string& value) {
  if (!option.repeatable && parsed.count() > 1 && !option.placeholder.empty()) {
    throw support::Error(parsed.get_name() + " is given more than once");
  }
  try {
    option.take(value);
  } catch (const support::Error& error) {
    throw support::Error(fmt::format("{}: {}", parsed.get_name(), error.what()));
  }
}

}  // namespace

std::unique_ptr<Command> parse_command_line(int argc, char** argv) {
  CLI::App parser(
      "Finds, shrinks and explains PHP programs that a JIT runs differently from its "
      "interpreter.",
      "offtrace");
  parser.set_version_flag("--version", "offtrace " OFFTRACE_VERSION);
  parser.require_subcommand(0, 1);
  parser.footer("Exit status: 0 nothing found, 1 found, 2 bad usage or input, 3 inconclusive.");
  std::vector<Subcommand> subcommands;
#define ROW(name, summary) subcommands.push_back(declare(parser, #name, summary, make_##name()));
  OFFTRACE_COMMANDS(ROW)
#undef ROW

  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  for (Subcommand& each : subcommands) {
    if (!each.usage.take_command || dashes == argv + argc || each.parser->get_name() != argv[1])
      continue;
    each.usage.take_command({dashes + 1, argv + argc});
    argc = static_cast<int>(dashes - argv);
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    parser.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    if (parser.get_subcommands().empty()) {
      throw support::Error(fmt::format("there is no command '{}' (see offtrace --help)", argv[1]));
    }
    throw support::Error(fmt::format("{} (see offtrace {} --help)", error.what(),
                                     parser.get_subcommands().front()->get_name()));
  }
  for (Subcommand& subcommand : subcommands) {
    if (!subcommand.parser->parsed()) continue;
    // In the order of the command line, since one option may belong to the one before it.
    std::vector<std::size_t> delivered(subcommand.parsed.size());
    for (const CLI::Option* parsed : subcommand.parser->parse_order()) {
      const std::size_t index =
          std::ranges::find(subcommand.parsed, parsed) - subcommand.parsed.begin();
      deliver(subcommand.usage.options.at(index), *parsed,
              parsed->results().at(delivered[index]++));
    }
    return std::move(subcommand.command);
  }
  throw support::Error("a command is needed\n\n" + parser.help());
}

}  // namespace offtrace::cli
