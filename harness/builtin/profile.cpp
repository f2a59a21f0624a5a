#include "harness/builtin/profile.h"

#include <algorithm>

#include "engine/jit/settings.h"
#include "engine/runtime/faults.h"
#include "support/build_id.h"

namespace offtrace::harness::builtin {
namespace {

Ini thresholds_at(const std::string& count) {
  return {{"hot_loop", count}, {"hot_func", count}, {"hot_side_exit", count}};
}

std::vector<std::string> arguments_for(const Options& options) {
  std::vector<std::string> arguments;
  for (const runtime::FaultInfo& fault : runtime::kFaults) {
    if (options.faults.has(fault.fault))
      arguments.insert(arguments.end(), {"--fault", std::string(fault.name)});
  }
  if (!options.checkers) arguments.insert(arguments.end(), {"--checkers", "off"});
  return arguments;
}

const std::string& own_build_id() {
  static const std::string id =
      support::build_id_of(std::vector<std::filesystem::path>{"/proc/self/exe"});
  return id;
}

}  // namespace

bool is_engine_setting(std::string_view name) {
  return std::ranges::count(jit::kSettings, name, &jit::SettingInfo::name) > 0;
}

Profile::Profile(const Options& options)
    : TargetProfile({.name = "the built-in engine",
                     .family = Family::built_in(),
                     .build_id = own_build_id(),
                     .version_id = 80500,
                     .has_cheap_runs = true,
                     .reports_features = true,
                     .reads_settings_comment = true,
                     .arguments = arguments_for(options),
                     .faults = options.faults}),
      users_(options.ini) {}

std::vector<Configuration> Profile::matrix(const Subject& subject) const {
  Ini under_pressure = thresholds_at("2");
  under_pressure["registers"] = "4";
  std::vector<Configuration> matrix = {{Mode::Optimizer, with_users({}, subject)}};
  for (const Ini& ini : {Ini(), thresholds_at("1"), under_pressure}) {
    add_once(matrix, {Mode::Tracing, with_users(ini, subject)});
  }
  return matrix;
}

// A generated program carries settings of its own, and the JIT runs the optimizer as well.
std::vector<Configuration> Profile::for_trial(const Subject& subject,
                                              std::optional<std::uint64_t> /*variation*/,
                                              std::uint64_t /*number*/) const {
  return {{Mode::Tracing, with_users({}, subject)}};
}

std::vector<std::pair<std::string, std::uint64_t>> Profile::counters(const Outcome& outcome) const {
  return {{"aborted traces", outcome.jit.aborted_traces},
          {"trace entries", outcome.jit.trace_entries},
          {"exits", outcome.jit.exits},
          {"steps", outcome.steps}};
}

Ini Profile::with_users(Ini ini, const Subject& subject) const {
  for (const auto& [name, value] : subject.ini) {
    if (is_engine_setting(name)) ini[name] = value;
  }
  for (const auto& [name, value] : users_) ini[name] = value;
  return ini;
}

}  // namespace offtrace::harness::builtin
