#include "harness/php/containment/written.h"

#include <fmt/core.h>

#include <fstream>

#include "support/hash.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

// What follows this much of a file is compared by its hash.
constexpr std::size_t kBytesKept = 1U << 20;

std::string contents_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto next_block = [&] {
    std::string block(kBytesKept, '\0');
    block.resize(file.read(block.data(), kBytesKept).gcount());
    return block;
  };
  std::string kept = next_block();
  if (!file) return kept;
  std::uint64_t hash = 0;
  while (file) hash = support::stable_hash(next_block(), hash);
  return fmt::format("{}\n(and more, with the hash {:016x})", kept, hash);
}

WrittenFile state_of(const fs::path& path) {
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(path, missing);
  const auto mode = static_cast<unsigned>(status.permissions());
  if (!fs::exists(status)) return {"removed"};
  if (fs::is_symlink(status)) return {"link", fs::read_symlink(path, missing)};
  if (fs::is_regular_file(status)) return {fmt::format("file {:o}", mode), contents_of(path)};
  return {fmt::format("{} {:o}", fs::is_directory(status) ? "folder" : "special", mode)};
}

}  // namespace

void note_written(const View& view, const fs::path& path, bool has_layer, WrittenFiles& files) {
  // A php that is built for coverage counts its own work there, which no two modes share.
  if (path.extension() == ".gcda" || path.extension() == ".profraw" || files.contains(path)) return;
  const WrittenFile before = has_layer ? state_of(path) : WrittenFile{"removed"};
  WrittenFile now = state_of(view.reach(path));
  if (now == before) return;
  files[path] = std::move(now);

  // A folder that was renamed has brought its files along.
  if (view.type_of(path) != fs::file_type::directory || before.state != "removed") return;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(view.reach(path), unreadable))
    note_written(view, path / entry.path().filename(), has_layer, files);
}

}  // namespace offtrace::harness::php
