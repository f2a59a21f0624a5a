#include "support/held_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <optional>
#include <vector>

#include "support/disruption.h"
#include "support/files.h"
#include "support/guarded.h"

namespace offtrace::support {
namespace {

namespace fs = std::filesystem;

// The functions on files are given only a path, so they look its folder up here.
Guarded<std::vector<const HeldFolder*>>& held_folders() {
  static Guarded<std::vector<const HeldFolder*>> folders;
  return folders;
}

// By their names alone, since the folder may no longer be there.
std::optional<fs::path> path_within(const fs::path& folder, const fs::path& path) {
  std::error_code no_working_folder;
  const auto plain = [&](const fs::path& each) {
    return fs::absolute(each, no_working_folder).lexically_normal();
  };
  fs::path rest = plain(path).lexically_relative(plain(folder));
  if (rest.empty() || *rest.begin() == "..") return std::nullopt;
  return rest;
}

}  // namespace

HeldFolder::HeldFolder(fs::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_DIRECTORY | O_CLOEXEC)) {
  if (!descriptor_.is_open()) throw_errno("cannot open the folder " + path_.string());
  held_folders().lock()->push_back(this);
}

HeldFolder::~HeldFolder() {
  const auto folders = held_folders().lock();
  std::erase(*folders, this);
}

fs::path HeldFolder::link() const {
  return fmt::format("/proc/self/fd/{}", descriptor());
}

fs::path HeldFolder::pinned(const fs::path& path) {
  const auto folders = held_folders().lock();
  for (const HeldFolder* folder : *folders) {
    const std::optional<fs::path> rest = path_within(folder->path_, path);
    std::error_code no_proc;
    if (rest && fs::is_symlink(folder->link(), no_proc)) return folder->link() / *rest;
  }
  return path;
}

void HeldFolder::check_in_place(const fs::path& path) {
  const auto folders = held_folders().lock();
  for (const HeldFolder* folder : *folders) {
    struct stat held {};
    struct stat named {};
    if (!path_within(folder->path_, path) || fstat(folder->descriptor(), &held) != 0) continue;
    if (stat(folder->path_.c_str(), &named) == 0 && named.st_dev == held.st_dev &&
        named.st_ino == held.st_ino)
      continue;
    if (held.st_nlink == 0)
      throw WriteError(folder->path_.string() + " was removed while offtrace worked in it");
    std::error_code no_proc;
    const fs::path place = fs::read_symlink(folder->link(), no_proc);
    throw Disruption(
        fmt::format("{} was moved{} while offtrace worked in it; all its files are there, and "
                    "the same command with the new name goes on",
                    folder->path_.string(), no_proc ? "" : " to " + place.string()));
  }
}

}  // namespace offtrace::support
