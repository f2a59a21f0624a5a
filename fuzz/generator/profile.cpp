#include "fuzz/generator/profile.h"

#include <algorithm>

namespace offtrace::fuzz {
namespace {

FeatureChances chances_for(int version) {
  FeatureChances chances{};
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    if (kFeatures[feature].since <= version) chances[feature] = kFeatures[feature].chance;
  }
  return chances;
}

Profile without_large(Profile profile) {
  profile.chances[static_cast<std::size_t>(Feature::Large)] = 0;
  return profile;
}

}  // namespace

Profile Profile::for_engine() {
  return {.chances = chances_for(kEngine), .work = 16'000, .statements = 12};
}

// Under the sanitizers the time goes into compiling, and so follows a program's length.
// Without a JIT, nothing needs warming up.
Profile Profile::for_embedded_engine(bool has_jit) {
  Profile profile = {
      .chances = chances_for(kEngine), .work = has_jit ? 2'000 : 1'000, .statements = 4};
  for (const Feature bulky : {Feature::Pressure, Feature::Arrays, Feature::Functions,
                              Feature::Closures, Feature::Classes})
    profile.chances[static_cast<std::size_t>(bulky)] /= 2;
  return without_large(profile);
}

// Real PHP's time goes into compiling, so short programs show the most in a second.
Profile Profile::for_php(int version) {
  return {.php_version = version, .chances = chances_for(version), .work = 12'000, .statements = 7};
}

Profile Profile::for_branch_profile(int version) {
  return without_large(
      {.php_version = version, .chances = chances_for(version), .work = 1'500, .statements = 4});
}

Profile Profile::for_embedded_php(int version, int opcodes) {
  const bool is_brief = opcodes < 20 * kOpcodesInPhpSrc;
  return without_large({.php_version = version,
                        .chances = chances_for(version),
                        .work = std::min(opcodes / 4, 12'000),
                        .statements = is_brief ? 4 : 12,
                        .is_brief = is_brief});
}

}  // namespace offtrace::fuzz
