#include "fuzz/generator/profile.h"

namespace offtrace::fuzz {
namespace {

FeatureChances chances_for(int version) {
  FeatureChances chances{};
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    if (kFeatures[feature].since <= version) chances[feature] = kFeatures[feature].chance;
  }
  return chances;
}

}  // namespace

Profile Profile::for_engine() {
  return {.chances = chances_for(kEngine), .work = 16'000, .statements = 12, .hot_functions = 1};
}

// Starting a run costs real PHP milliseconds, so more work and more code are nearly free.
Profile Profile::for_php(int version) {
  return {.php_version = version,
          .chances = chances_for(version),
          .work = 60'000,
          .statements = 16,
          .hot_functions = 3};
}

Profile Profile::for_survey(int version) {
  return {.php_version = version,
          .chances = chances_for(version),
          .work = 1'500,
          .statements = 4,
          .hot_functions = 1};
}

Profile Profile::for_embedded_php(int version) {
  return {.php_version = version,
          .chances = chances_for(version),
          .work = 4'000,
          .statements = 12,
          .hot_functions = 1};
}

}  // namespace offtrace::fuzz
