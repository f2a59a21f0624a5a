#include "harness/php/containment/written.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "support/hash.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

// What follows this much of a file is compared by its hash.
constexpr std::size_t kBytesKept = 16U << 20;

void read_contents(const fs::path& path, std::uint64_t size, std::uint64_t from,
                   WrittenFile& into) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(from));
  const auto next_block = [&] {
    std::string block(std::min<std::uint64_t>(size, kBytesKept), '\0');
    block.resize(file.read(block.data(), std::ssize(block)).gcount());
    return block;
  };
  into.contents = next_block();
  if (size <= from + kBytesKept) return;
  std::uint64_t hash = 0;
  while (file) hash = support::stable_hash(next_block(), hash);
  // In the contents, it could be masked for varying.
  into.state += fmt::format(", whose end has the hash {:016x}", hash);
}

WrittenFile state_of(const fs::path& path, std::uint64_t from = 0) {
  struct stat status {};
  std::error_code missing;
  if (lstat(path.c_str(), &status) != 0) return {"removed"};
  if (S_ISLNK(status.st_mode)) return {"link", fs::read_symlink(path, missing)};
  WrittenFile file = {fmt::format("{} {:o}",
                                  S_ISREG(status.st_mode)   ? "file"
                                  : S_ISDIR(status.st_mode) ? "folder"
                                                            : "special",
                                  status.st_mode & ALLPERMS)};
  if (status.st_uid != geteuid() || status.st_gid != getegid())
    file.state += fmt::format(" owned by {}:{}", status.st_uid, status.st_gid);
  // A whole second is one that the program has set with touch().
  if (status.st_mtim.tv_nsec == 0) file.state += fmt::format(" of {}", status.st_mtime);
  if (S_ISREG(status.st_mode)) read_contents(path, status.st_size, from, file);
  return file;
}

}  // namespace

void note_written(const View& view, const fs::path& path, const Touch& touch, Original original,
                  WrittenFiles& files) {
  // A php that is built for coverage counts its own work there, which no two modes share.
  if (path.extension() == ".gcda" || path.extension() == ".profraw" || files.contains(path)) return;
  const WrittenFile before =
      original == Original::UnderLayer ? state_of(path) : WrittenFile{"removed"};
  WrittenFile now = state_of(view.reach(path), touch.appended_from.value_or(0));
  now.builds_on_earlier = touch.builds_on_earlier;
  if (now == before && original != Original::Lost) return;
  files[path] = std::move(now);

  // A folder that was renamed has brought its files along.
  if (view.type_of(path) != fs::file_type::directory ||
      (original == Original::Lost ? !touch.was_moved_here : before.state != "removed"))
    return;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(view.reach(path), unreadable))
    note_written(view, path / entry.path().filename(), {.was_moved_here = true}, original, files);
}

}  // namespace offtrace::harness::php
