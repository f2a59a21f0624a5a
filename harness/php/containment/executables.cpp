#include "harness/php/containment/executables.h"

#include <sys/stat.h>

#include <array>
#include <fstream>
#include <map>
#include <tuple>

#include "support/files.h"
#include "support/guarded.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

// By what `php -v` prints, which even a static and stripped one has to hold.
bool is_php_binary(const fs::path& file) {
  static support::Guarded<std::map<std::tuple<ino_t, off_t, time_t>, bool>> known;
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return false;
  const auto all = known.lock();
  const auto [entry, is_new] = all->try_emplace({status.st_ino, status.st_size, status.st_mtime});
  try {
    if (is_new) entry->second = support::contains(support::read_file(file), "Zend Engine v");
  } catch (const support::Error&) {
    entry->second = support::contains(file.filename().native(), "php");
  }
  return entry->second;
}

}  // namespace

std::optional<fs::path> php_started_by(const fs::path& file, const View& view) {
  if (file.empty() || view.type_of(file) != fs::file_type::regular) return std::nullopt;
  std::array<char, 256> start{};
  std::ifstream(view.reach(file)).read(start.data(), start.size() - 1);
  std::string_view line = start.data();
  if (line.starts_with("#!")) {
    line = support::trim(line.substr(2));
    const fs::path interpreter = line.substr(0, line.find_first_of(" \t\n"));
    return is_php_binary(interpreter) ? std::optional(interpreter) : std::nullopt;
  }
  return line.starts_with("\177ELF") && is_php_binary(view.reach(file)) ? std::optional(file)
                                                                        : std::nullopt;
}

}  // namespace offtrace::harness::php
