// Runs a user's test script on candidates, each time in an otherwise empty folder.
#include "reducers/script.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "reducers/tuning.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

namespace fs = std::filesystem;

// The script runs in another folder, so the words that name files here must become absolute.
// The candidate's own name is the exception.
std::string with_absolute_paths(const std::string& command, const std::string& file_name) {
  std::string line;
  char quote = 0;
  std::size_t start = 0;
  for (std::size_t index = 0; index <= command.size(); ++index) {
    const char c = index < command.size() ? command[index] : ' ';
    if (c == '\\' && quote != '\'' && index + 1 < command.size()) {
      ++index;
    } else if (quote != 0 || c == '\'' || c == '"') {
      quote = quote == 0 ? c : quote == c ? '\0' : quote;
    } else if (c == ' ') {
      std::string word = command.substr(start, index - start);
      const std::vector<std::string> unquoted = support::split_command(word);
      std::error_code ignored;
      if (unquoted.size() == 1 && fs::path(unquoted[0]).lexically_normal() != file_name &&
          fs::is_regular_file(unquoted[0], ignored)) {
        word = support::join_command(std::vector{fs::absolute(unquoted[0]).string()});
      }
      line += word + ' ';
      start = index + 1;
    }
  }
  return line + command.substr(std::min(start, command.size()));
}

std::vector<std::string> arguments_for(const std::string& command, const std::string& file_name) {
  std::error_code ignored;
  if (!fs::is_regular_file(command, ignored)) {
    return {"/bin/sh", "-c", with_absolute_paths(command, file_name)};
  }
  // Through the shell, which also runs a script that has no `#!` line, and explains a refusal.
  return {"/bin/sh", "-c", "exec \"$0\"", fs::absolute(command).string()};
}

}  // namespace

Script::Script(const std::string& command, std::string file_name, Render render, unsigned jobs)
    : arguments_(arguments_for(command, file_name)),
      file_name_(std::move(file_name)),
      render_(std::move(render)),
      folders_(jobs) {}

support::ProcessResult Script::calibrate(const Reproducer& original, support::Seconds timeout) {
  timeout_ = timeout;
  support::ProcessResult result = run(original, 0);
  timeout_ = std::min(timeout, tuning::kLeastScriptTime + tuning::kScriptSlack * result.elapsed);
  return result;
}

bool Script::holds(const Reproducer& candidate, unsigned job) {
  return run(candidate, job).succeeded();
}

support::ProcessResult Script::run(const Reproducer& candidate, unsigned job) {
  const support::ScratchFolder& folder = folders_[job];
  folder.clear();
  folder.put(file_name_, render_(candidate));
  return support::run_process({.arguments = arguments_, .folder = folder.path()},
                              {.timeout = timeout_});
}

}  // namespace offtrace::reducers
