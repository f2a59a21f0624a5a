// What a subcommand is, and how it describes its options without including CLI11.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/terminal/console.h"
#include "support/clock.h"

namespace offtrace::cli {

// `git bisect run` would take status 2 for a bad commit, and this one for a reason to stop.
inline constexpr std::string_view kGitBisectFlag = "--git-bisect";
inline constexpr int kExitAbortBisect = 255;

struct Option {
  std::string name;         // "--out", "-j,--jobs", or "FILE" for a positional argument
  std::string placeholder;  // "DIR" in `--out DIR`; empty for a flag
  std::string help;
  // Called for each value in turn. Throws support::Error to refuse one.
  std::function<void(const std::string&)> take;
  bool repeatable = false;
  bool required = false;
  std::vector<std::string> choices;  // for the shell to complete, if the placeholder has none
};

// Each of these throws support::Error for text that is not such a value.
void parse_value(const std::string& text, std::string& value);
void parse_value(const std::string& text, std::filesystem::path& value);
void parse_value(const std::string& text, std::uint64_t& value);
void parse_value(const std::string& text, unsigned& value);
void parse_value(const std::string& text, bool& value);              // on, off
void parse_value(const std::string& text, support::Seconds& value);  // 90, 500ms, 60s, 5m, 1.5h

template <typename Value>
void parse_value(const std::string& text, std::optional<Value>& value) {
  parse_value(text, value.emplace());
}

// The variables must outlive the parse, so they are members of the command.
//
//   usage.option("FILE", "", file_, "The program").required = true;
//   usage.option("--time", "TIME", time_, "Stop after this long");
//   usage.flag("--json", json_, "Print JSON");
struct Usage {
  std::vector<Option> options;
  std::vector<std::string> examples;  // whole command lines, for --help
  // Gets all that follows `--`, if it is set.
  std::function<void(std::vector<std::string>)> take_command;

  Option& flag(std::string_view name, bool& value, std::string_view help);
  Option& custom(std::string_view name, std::string_view placeholder, std::string_view help,
                 std::function<void(const std::string&)> take);

  template <typename Value>
  Option& option(std::string_view name, std::string_view placeholder, Value& value,
                 std::string_view help) {
    return custom(name, placeholder, help,
                  [&value](const std::string& text) { parse_value(text, value); });
  }
  template <typename Value>
  Option& option(std::string_view name, std::string_view placeholder, std::vector<Value>& values,
                 std::string_view help) {
    custom(name, placeholder, help, [&values](const std::string& text) {
      parse_value(text, values.emplace_back());
    }).repeatable = true;
    return options.back();
  }
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void describe(Usage& usage) = 0;
  // Returns the exit status. main() reports support::Error and support::Interrupted.
  virtual int run() = 0;
};

}  // namespace offtrace::cli
