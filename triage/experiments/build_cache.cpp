#include "triage/experiments/build_cache.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>

#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"
#include "triage/grouping/signature.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBuildPrefix = "offtrace-build-";
// Rises when an entry changes its form or its meaning.
constexpr int kCacheVersion = 4;

std::string setup_id_for(const harness::TargetProfile& target, const harness::Subject& subject) {
  const harness::TargetInfo& info = target.info;
  std::vector<std::string> words = {info.name, info.build_id, support::join_command(info.arguments),
                                    support::join_command(info.wrapper)};
  std::vector<harness::Configuration> rows = target.matrix(subject);
  rows.push_back({.ini = target.common_ini(subject)});
  for (const harness::Configuration& row : rows)
    words.push_back(support::join_command(harness::php_arguments(row.ini)));
  return fmt::format("{:016x}", support::stable_hash(support::join_command(words)));
}

}  // namespace

void make_room_for(const fs::path& entry, std::string_view prefix, std::size_t most) {
  std::error_code ignored;
  fs::create_directories(entry, ignored);
  fs::permissions(entry, fs::perms::owner_all, ignored);  // it may hold programs that crash PHP
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& each : fs::directory_iterator(entry.parent_path(), ignored)) {
    if (each.path().filename().native().starts_with(prefix))
      entries.emplace_back(each.last_write_time(ignored), each.path());
  }
  std::ranges::sort(entries, std::greater());
  for (std::size_t index = most; index < entries.size(); ++index)
    fs::remove_all(entries[index].second, ignored);
}

std::string setup_id(const harness::TargetProfile& target) {
  return setup_id_for(target, {});
}

fs::path usual_cache_folder() {
  for (const auto& [variable, rest] : {std::pair("OFFTRACE_CACHE", ""),
                                       {"XDG_CACHE_HOME", "offtrace/builds"},
                                       {"HOME", ".cache/offtrace/builds"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path(value) / rest;
  }
  return {};
}

BuildCache::BuildCache(const fs::path& folder, const harness::TargetProfile& target) {
  if (folder.empty() || target.info.has_cheap_runs) return;
  const auto open = [&](const harness::Subject& subject) {
    fs::path entry = folder / fmt::format("{}{}-{}-{}", kBuildPrefix, setup_id_for(target, subject),
                                          kSignatureVersion, kCacheVersion);
    make_room_for(entry, kBuildPrefix, tuning::kBuildsCached);
    return entry;
  };
  harness::Subject subject;
  folder_ = open(subject);
  subject.has_own_settings = true;
  folder_for_any_settings_ = open(subject);
}

BuildCache BuildCache::for_any_settings() const {
  BuildCache cache = *this;
  cache.folder_ = folder_for_any_settings_;
  return cache;
}

bool BuildCache::read(const std::string& name, const std::function<void(const Json&)>& take) const {
  if (folder_.empty()) return false;
  try {
    read_stored(folder_ / (name + ".json"), take);
    return true;
  } catch (const support::Error&) {
    return false;
  }
}

void BuildCache::write(const std::string& name, const Json& json) const {
  try {
    if (!folder_.empty()) write_stored(folder_ / (name + ".json"), json, /*indent=*/-1);
  } catch (const support::WriteError&) {
    return;
  }
}

}  // namespace offtrace::triage
