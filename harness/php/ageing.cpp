// The settings that bring forward what weeks of requests do to a JIT.
#include <fmt/core.h>

#include <cstdlib>

#include "harness/php/ini_value.h"
#include "harness/php/knobs.h"
#include "harness/php/profile.h"
#include "support/random.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

constexpr const char* kSideTraces = "opcache.jit_max_side_traces";
constexpr const char* kExitCounters = "opcache.jit_max_exit_counters";
constexpr std::uint64_t kPage = 4096;

// As php.ini has it: "64M", for example.
std::uint64_t bytes_in(const std::string& value) {
  const std::string size = support::to_lower(from_ini_value(value));
  const std::size_t unit = std::string_view("kmg").find(size.empty() ? ' ' : size.back());
  return std::strtoull(size.c_str(), nullptr, 10) << (10 * (unit + 1));
}

}  // namespace

Configuration Profile::unbounded(Configuration configuration) const {
  for (const auto& [name, value] : thresholds_at("2")) configuration.ini[name] = value;
  for (const char* limit : {kRootTraces, kSideTraces, kExitCounters})
    configuration.ini[limit] = "100000";
  configuration.ini[kBuffer] = "128M";  // the most that AArch64 takes
  return configuration;
}

// Each deploy compiles code anew, and frees none. So a limit a little above the demand runs out
// too.
Configuration Profile::aged(Configuration configuration, const Demand& demand,
                            std::uint64_t seed) const {
  support::Random random(seed);
  Ini& ini = configuration.ini;
  const auto up_to_twice = [&](std::uint64_t needed) { return 1 + random.below(2 * needed + 1); };
  ini[kRevalidation] = "0";
  if (random.percent(40))
    ini[kBuffer] = fmt::format("{}K", up_to_twice(demand.code_bytes / kPage + 1) * kPage >> 10);
  if (configuration.mode != Mode::Tracing) return configuration;
  for (const auto& threshold : thresholds_at("")) {
    if (const int count = random.one_of({0, 1, 1, 2, 3, 8}); count != 0)
      ini[threshold.first] = std::to_string(count);
  }
  if (random.percent(25)) ini[kRootTraces] = std::to_string(1 + up_to_twice(demand.traces));
  if (random.percent(10)) ini[kSideTraces] = std::to_string(random.below(4));
  if (random.percent(10)) ini[kExitCounters] = std::to_string(8 * up_to_twice(demand.traces));
  return configuration;
}

std::vector<Capacity> Profile::capacities(const Configuration& configuration,
                                          const Demand& demand) const {
  Ini ini = configuration.ini;
  ini.insert(defaults_.begin(), defaults_.end());
  std::vector<Capacity> all = {
      {kBuffer, "KB", bytes_in(ini[kBuffer]) >> 10, demand.code_bytes >> 10}};
  // Whatever its name says, side traces count against it too.
  if (demand.traces > 0)
    all.push_back({kRootTraces, "traces", bytes_in(ini[kRootTraces]), demand.traces});
  return all;
}

}  // namespace offtrace::harness::php
