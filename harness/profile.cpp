#include "harness/profile.h"

#include <fmt/core.h>

#include "support/process.h"
#include "support/text.h"

namespace offtrace::harness {

std::vector<Configuration> TargetProfile::matrix(const Subject& /*subject*/) const {
  return {{Mode::Tracing}};
}

Ini TargetProfile::common_ini(const Subject& /*subject*/) const {
  return {};
}

std::vector<Configuration> TargetProfile::for_trial(const Subject& subject,
                                                    std::optional<std::uint64_t> /*variation*/,
                                                    std::uint64_t /*number*/) const {
  return matrix(subject);
}

std::string TargetProfile::version_text() const {
  return info.name + (info.build.empty() ? "" : " (" + info.build + ")");
}

Configuration TargetProfile::adopt(const Subject& /*subject*/, const Configuration& foreign) const {
  return foreign;
}

std::optional<Configuration> TargetProfile::as_written(const Subject& /*subject*/) const {
  return std::nullopt;
}

bool TargetProfile::is_switch(std::string_view /*setting*/) const {
  return false;
}

Configuration TargetProfile::with_mode_by_name(Configuration configuration) const {
  return configuration;
}

std::vector<Configuration> TargetProfile::more_eager(const Configuration& /*configuration*/) const {
  return {};
}

std::vector<Alternatives> TargetProfile::ways_round(const Subject& /*subject*/,
                                                    const Configuration& /*failing*/,
                                                    const Blame& /*blame*/,
                                                    const std::filesystem::path& /*folder*/) const {
  return {};
}

void TargetProfile::observe(const Outcome& outcome, Observed& observed) const {
  observed.features.insert(observed.features.end(), outcome.features.begin(),
                           outcome.features.end());
}

std::vector<std::pair<std::string, std::uint64_t>> TargetProfile::counters(
    const Outcome& /*outcome*/) const {
  return {};
}

Bisection TargetProfile::bisect(Bench& bench) const {
  const Mode mode = bench.configuration().mode;
  return {.component = fmt::format("{}{}", name_of(mode), mode == Mode::Optimizer ? "" : " JIT")};
}

void TargetProfile::add_details(Bench& /*bench*/, Bisection& /*bisection*/) const {}

std::optional<std::string> TargetProfile::plain_command(const Subject& /*subject*/,
                                                        const Configuration& /*configuration*/,
                                                        const std::string& /*file*/) const {
  return std::nullopt;
}

void TargetProfile::write_test(const Subject& subject, const Configuration& configuration,
                               Phpt& test) const {
  Subject configured = subject.detached();
  configured.ini = all_settings(configured, configuration);
  test.set_subject(configured);
}

std::vector<std::string> TargetProfile::options() const {
  std::vector<std::string> words = info.arguments;
  if (!info.path.empty()) words.insert(words.end(), {"--php", info.path});
  if (!info.wrapper.empty())
    words.insert(words.end(), {"--wrapper", support::join_command(info.wrapper)});
  if (info.has_side_effects) words.insert(words.end(), {"--containment", "off"});
  return words;
}

std::string TargetProfile::command(const Subject& subject, const Configuration& configuration,
                                   const std::string& file) const {
  if (auto plain = plain_command(subject, configuration, file)) return *plain;
  std::vector<std::string> words = options();
  words.insert(words.begin(), {support::own_command(), "diff"});
  for (const auto& [name, value] : all_settings(subject, configuration)) {
    words.insert(words.end(), {"-d", fmt::format("{}={}", name, value)});
  }
  words.push_back(file);
  return support::join_command(words);
}

Ini TargetProfile::all_settings(const Subject& subject, const Configuration& configuration) const {
  Ini ini = configuration.ini;
  ini.merge(common_ini(subject));
  return ini;
}

}  // namespace offtrace::harness
