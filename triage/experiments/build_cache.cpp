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
// Entries of version 1 may hold what was learnt of a php that was rebuilt meanwhile.
constexpr int kCacheVersion = 2;

void drop_oldest_builds(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> builds;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().native().starts_with(kBuildPrefix))
      builds.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(builds, std::greater());
  for (std::size_t index = tuning::kBuildsCached; index < builds.size(); ++index)
    fs::remove_all(builds[index].second, ignored);
}

}  // namespace

std::string setup_id(const harness::TargetProfile& target) {
  const harness::TargetInfo& info = target.info;
  std::vector<std::string> words = {info.name, info.build_id, support::join_command(info.arguments),
                                    support::join_command(info.wrapper)};
  std::vector<harness::Configuration> rows = target.matrix({});
  rows.push_back({.ini = target.common_ini({})});
  for (const harness::Configuration& row : rows)
    words.push_back(support::join_command(harness::php_arguments(row.ini)));
  return fmt::format("{:016x}", support::stable_hash(support::join_command(words)));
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
  folder_ = folder / fmt::format("{}{}-{}-{}", kBuildPrefix, setup_id(target), kSignatureVersion,
                                 kCacheVersion);
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  fs::permissions(folder_, fs::perms::owner_all, ignored);  // it may hold programs that crash PHP
  fs::last_write_time(folder_, fs::file_time_type::clock::now(), ignored);
  drop_oldest_builds(folder);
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
