#include "harness/model/posting.h"

#include <algorithm>
#include <filesystem>

#include "support/process.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

constexpr const char* kOpcacheLoader = "zend_extension";

std::string as_shell_word(const std::string& word) {
  return support::join_command({&word, 1});
}

}  // namespace

Configuration for_posting(Configuration configuration) {
  if (configuration.ini.contains(kOpcacheLoader)) configuration.ini[kOpcacheLoader] = "opcache";
  return configuration;
}

std::vector<std::string> wrapper_for_posting(const TargetInfo& target) {
  const auto is_valgrind = [](const std::filesystem::path& word) {
    return word.filename() == "valgrind";
  };
  if (std::ranges::none_of(target.wrapper, is_valgrind)) return {};
  return {"valgrind"};
}

LocalPaths::LocalPaths(const TargetInfo& target, const Configuration& configuration) {
  if (target.path.empty()) return;
  const auto add = [&](const std::string& local, const std::string& shown) {
    replacements_.emplace_back(as_shell_word(local), as_shell_word(shown));
    replacements_.emplace_back(local, shown);
  };
  // A plain command starts with the wrapper, and one for offtrace has it as an option.
  if (!target.wrapper.empty()) {
    const std::string local = support::join_command(target.wrapper);
    const std::string shown = support::join_command(wrapper_for_posting(target));
    replacements_.emplace_back(" --wrapper " + as_shell_word(local),
                               shown.empty() ? "" : " --wrapper " + shown);
    replacements_.emplace_back(local + " " + as_shell_word(target.path),
                               shown + (shown.empty() ? "" : " ") + as_shell_word(target.path));
  }
  if (const auto opcache = configuration.ini.find(kOpcacheLoader);
      opcache != configuration.ini.end() && support::contains(opcache->second, "/")) {
    add(opcache->first + "=" + opcache->second, opcache->first + "=opcache");
    add(opcache->second, "opcache.so");
  }
  std::error_code missing;
  const std::string real = std::filesystem::canonical(target.path, missing);
  for (const std::string& program : {target.path, real, support::own_command()}) {
    if (support::contains(program, "/")) add(program, std::filesystem::path(program).filename());
  }
  // A sanitizer or a failed assertion names the sources.
  if (const std::size_t root = real.rfind("/sapi/"); root != std::string::npos && root > 0)
    replacements_.emplace_back(real.substr(0, root + 1), "");
}

std::string LocalPaths::removed_from(std::string text) const {
  for (const auto& [local, shown] : replacements_) text = support::replace_all(text, local, shown);
  return text;
}

}  // namespace offtrace::harness
