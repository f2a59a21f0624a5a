// What a target can run, and how large a program suits it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "fuzz/generator/weights.h"

namespace offtrace::fuzz {

#define ROW(name, ...) name,
enum class Feature : std::uint8_t { OFFTRACE_FEATURES(ROW) };
#undef ROW

// In place of a PHP version, which is written as 100 * major + minor.
inline constexpr int kEngine = 0;

inline constexpr int kOpcodesInPhpSrc = 1000;  // what the fuzzers in its sapi/fuzzer allow

struct FeatureInfo {
  std::string_view name;
  Feature parent;
  int chance;
  int since;
};

#define ROW(name, parent, chance, since) FeatureInfo{#name, Feature::parent, chance, since},
inline constexpr std::array kFeatures = {OFFTRACE_FEATURES(ROW)};
#undef ROW

// Both are indexed by Feature.
using FeatureSet = std::bitset<kFeatures.size()>;
using FeatureChances = std::array<int, kFeatures.size()>;

struct Profile {
  int php_version = kEngine;
  FeatureChances chances{};  // in percent, and 0 for what the target lacks
  int work = 0;              // roughly the expressions that a program evaluates
  int statements = 0;        // the most in a hot function
  bool is_brief = false;     // loops go round only as often as the lowest thresholds need
  // By form of the wild grammar, in percent. Without any, all are at 100.
  std::shared_ptr<const std::vector<int>> form_weights;

  int weight_of_form(std::size_t form) const { return form_weights ? (*form_weights)[form] : 100; }

  static Profile for_engine();
  // For a coverage-guided fuzzer, which gains more from many inputs than from long ones.
  static Profile for_embedded_engine(bool has_jit);
  static Profile for_php(int version);
  // Short programs, which show what is usual for that PHP's compiler.
  static Profile for_branch_profile(int version);
  // For a PHP that a coverage-guided fuzzer runs in its own process, and stops after so many
  // opcodes.
  static Profile for_embedded_php(int version, int opcodes = kOpcodesInPhpSrc);
};

}  // namespace offtrace::fuzz
