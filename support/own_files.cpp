#include "support/own_files.h"

#include <fmt/core.h>
#include <sys/xattr.h>

#include <algorithm>
#include <array>

#include "support/files.h"
#include "support/hash.h"

namespace offtrace::support {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAttribute = "user.offtrace.hash";

std::string mark_for(std::string_view bytes) {
  return fmt::format("{:016x}", stable_hash(bytes));
}

fs::path mark_file_of(const fs::path& path) {
  const fs::path real = fs::weakly_canonical(path);
  return real.parent_path() / fmt::format(".{}.offtrace", real.filename().native());
}

bool file_holds(const fs::path& path, std::string_view bytes) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) && fs::file_size(path, missing) == bytes.size() &&
         read_file(path) == bytes;
}

}  // namespace

bool is_own_file(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return false;
  const std::string mark = mark_for(read_file(path));
  std::array<char, 32> value{};
  const ssize_t size = getxattr(path.c_str(), kAttribute, value.data(), value.size());
  return mark == std::string_view(value.data(), std::max<ssize_t>(size, 0)) ||
         file_holds(mark_file_of(path), mark);
}

void check_own_or_free(const fs::path& path) {
  std::error_code missing;
  if (!fs::exists(path, missing) || file_holds(path, "") || is_own_file(path)) return;
  throw Error(
      fmt::format("will not overwrite {}, which offtrace did not write, or which has been edited "
                  "since; remove it, or give another --out",
                  path.string()));
}

void write_own_file(const fs::path& path, std::string_view bytes) {
  check_own_or_free(path);
  write_file(path, bytes);
  const std::string mark = mark_for(bytes);
  if (setxattr(path.c_str(), kAttribute, mark.data(), mark.size(), 0) != 0)
    write_file(mark_file_of(path), mark);
}

void remove_own_file(const fs::path& path) {
  // The user made the link, whoever wrote what it leads to.
  if (fs::is_symlink(path) || !is_own_file(path)) return;
  fs::remove(mark_file_of(path));
  fs::remove(path);
}

fs::path spare_name(const std::function<fs::path(int)>& name, std::string_view bytes) {
  for (int number = 1;; ++number) {
    fs::path path = name(number);
    std::error_code missing;
    if (!fs::exists(fs::symlink_status(path, missing)) || file_holds(path, bytes)) return path;
  }
}

fs::path spare_name(const fs::path& path, std::string_view bytes) {
  const auto numbered = [&](int number) {
    return number == 1 ? path
                       : path.parent_path() / fmt::format("{}-{}{}", path.stem().native(), number,
                                                          path.extension().native());
  };
  return spare_name(numbered, bytes);
}

}  // namespace offtrace::support
