#include "triage/store/folder.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "support/files.h"
#include "triage/store/builds.h"
#include "triage/store/lessons_file.h"

namespace offtrace::triage {

namespace fs = std::filesystem;

namespace {

// A child shares its parent's locks until it has started its own program. So the lock of a run that
// was killed while it started one outlives that run by a moment, and we wait for it.
bool is_locked_by_another(const support::HeldFolder& folder) {
  constexpr std::chrono::seconds kPatience{2};
  constexpr std::chrono::milliseconds kPause{10};
  const auto end = std::chrono::steady_clock::now() + kPatience;
  // Some network file systems cannot lock a folder, which is no reason to refuse them.
  while (flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > end) return true;
    std::this_thread::sleep_for(kPause);
  }
  return false;
}

}  // namespace

Folder::Folder(fs::path path, const Salvage::Note& note, Access access)
    : path_(std::move(path)), salvage_(note), hits_(path_) {
  if (access == Access::Hold) hold(note);
}

bool Folder::is_at(const fs::path& path) {
  return fs::exists(path / "stats.json") || fs::is_directory(path / "findings");
}

Catalogue Folder::read_catalogue(std::span<const fs::path> lessons) const {
  return {load_findings(path_, salvage_), {}, read_lessons(path_, lessons), latest_build_of(path_)};
}

void Folder::hold(const Salvage::Note& note) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error)
    throw support::Error(
        fmt::format("cannot make the folder {}: {}", path_.string(), error.message()));
  held_ = std::make_unique<support::HeldFolder>(path_);
  if (is_locked_by_another(*held_)) {
    throw support::Error(
        fmt::format("another campaign is running in {}; give each its own --out", path_.string()));
  }
  // In a folder that is no campaign yet, a file that does not read is someone else's.
  const bool is_campaign =
      fs::is_directory(path_ / "findings") || fs::is_directory(path_ / "corpus");
  for (const char* name : {"stats.json", "coverage.json", "blocks.json"}) {
    if (!is_campaign && fs::exists(path_ / name)) read_stored(path_ / name, [](const Json&) {});
  }
  salvage_ = {note, path_};
  // A folder of a newer format is refused before anything in it is touched.
  read_if_sound(path_ / "stats.json", [](const Json&) {});
  std::vector<std::string_view> inner = {"corpus", "features", "findings", "inputs"};
  inner.insert(inner.end(), HitStore::kFolders.begin(), HitStore::kFolders.end());
  for (const std::string_view name : inner) {
    const fs::path each = path_ / name;
    const auto check = [&] {
      if (!fs::is_directory(each, error)) throw support::Error(each.string() + " is not a folder");
    };
    if (is_campaign) salvage_.read(each, check);
    support::remove_drafts(each);
  }
  support::remove_drafts(path_);
  fs::create_directories(support::HeldFolder::pinned(path_ / "corpus"));
}

void Folder::read_if_sound(const fs::path& file, const std::function<void(Json&)>& take) const {
  salvage_.read(file, [&] { read_stored(file, take); });
}

}  // namespace offtrace::triage
