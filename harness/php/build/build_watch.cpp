#include "harness/php/build/build_watch.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>

#include "support/disruption.h"

namespace offtrace::harness::php {
namespace {

std::int64_t in_nanoseconds(const timespec& time) {
  return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec;
}

std::int64_t time_of_day() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return in_nanoseconds(now);
}

}  // namespace

std::optional<BuildWatch::Stamp> BuildWatch::Stamp::of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return Stamp{status.st_ino, status.st_size, in_nanoseconds(status.st_ctim)};
}

BuildWatch::BuildWatch() : started_at_(time_of_day()) {}

void BuildWatch::watch(std::span<const std::filesystem::path> files) {
  for (const std::filesystem::path& path : files) {
    if (!path.empty() && std::ranges::count(files_, path, &File::path) == 0)
      files_.push_back({path, Stamp::of(path)});
  }
  // A date in the future is that of a file server with another clock.
  for (const File& file : files_) {
    if (file.stamp && file.stamp->changed_at > started_at_ &&
        file.stamp->changed_at <= time_of_day())
      changed_ = &file;
  }
  check();
}

void BuildWatch::check() const {
  for (const File& file : files_) {
    if (changed_ == nullptr && Stamp::of(file.path) != file.stamp) changed_ = &file;
  }
  const File* changed = changed_;
  if (changed == nullptr) return;
  throw support::Disruption(
      fmt::format("{} was rebuilt, replaced or removed while offtrace ran it; once the new build "
                  "is whole, the same command goes on with that",
                  changed->path.string()));
}

}  // namespace offtrace::harness::php
