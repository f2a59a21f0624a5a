// Notices that the php under test is being rebuilt.
//
// Hits, findings and the build cache are all filed under the build that offtrace identified at its
// start, so the outcome of a run on any other build must never be used. Each run is therefore
// followed by a look at the dates of the build's files, which takes a microsecond or two.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace offtrace::harness::php {

class BuildWatch {
 public:
  // Make it before the build is identified, since that takes several runs too.
  BuildWatch();

  // Gives it the files that were identified. Throws as check() does.
  void watch(std::span<const std::filesystem::path> files);

  // Throws support::Disruption if one of them has been replaced, written to or removed, and from
  // then on always. Safe to call from any thread.
  void check() const;

  // Checks before and after `work`, so that no result of its runs gets out unchecked.
  auto guard(const auto& work) const {
    check();
    auto result = work();
    check();
    return result;
  }

 private:
  struct Stamp {
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t changed_at = 0;  // the ctime in nanoseconds, which no copy can keep as it was

    static std::optional<Stamp> of(const std::filesystem::path& file);
    friend bool operator==(const Stamp&, const Stamp&) = default;
  };
  struct File {
    std::filesystem::path path;
    std::optional<Stamp> stamp;
  };

  std::int64_t started_at_;
  std::vector<File> files_;
  // A link may be pointed back at the old build, and the runs in between were still not of that.
  mutable std::atomic<const File*> changed_ = nullptr;
};

}  // namespace offtrace::harness::php
