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

class BuildCache {
 public:
  BuildCache() = default;  // keeps nothing
  // Makes room by dropping the builds that have been used least lately.
  BuildCache(const std::filesystem::path& folder, const harness::TargetProfile& target);

  bool read(const std::string& name, const std::function<void(const Json&)>& take) const;
  void write(const std::string& name, const Json& json) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace offtrace::triage
