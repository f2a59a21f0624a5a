#include "engine/diff/command_line.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "support/text.h"

namespace offtrace::diff {

std::string php_command_line(const TargetInfo& php, const Ini& ini, const std::string& file) {
  std::vector<std::string> words;
  for (const auto& [name, value] : php.environment) {
    words.push_back(fmt::format("{}={}", name, value));
  }
  words.insert(words.end(), php.wrapper.begin(), php.wrapper.end());
  words.insert(words.end(), {php.path, "-n"});
  for (std::string& word : php_arguments(ini)) words.push_back(std::move(word));
  words.push_back(file);
  return support::join_command(words);
}

}  // namespace offtrace::diff
