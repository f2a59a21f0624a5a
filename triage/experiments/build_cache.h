// What has been learnt about one build, kept between runs and shared by all that run at once.
//
// Nothing in it changes a result, so a file that cannot be read or written is only time lost.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/model/profile.h"
#include "triage/stored_json.h"

namespace offtrace::triage {

// Names a build together with the options and settings that it runs with.
std::string setup_id(const harness::TargetProfile& target);

// $OFFTRACE_CACHE, or else offtrace/builds in the user's cache folder. Empty if there is no home.
std::filesystem::path usual_cache_folder();

// Makes a folder in the cache, or notes its use. Of those with this prefix, the `most` that were
// used last stay.
void make_room_for(const std::filesystem::path& entry, std::string_view prefix, std::size_t most);

class BuildCache {
 public:
  BuildCache() = default;  // keeps nothing
  BuildCache(const std::filesystem::path& folder, const harness::TargetProfile& target);

  // For what holds whatever settings the user gives: see Subject::has_own_settings.
  BuildCache for_any_settings() const;

  bool read(const std::string& name, const std::function<void(const Json&)>& take) const;
  void write(const std::string& name, const Json& json) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path folder_for_any_settings_;
};

}  // namespace offtrace::triage
