#include "harness/model/profile.h"

#include <fmt/core.h>

#include "support/process.h"
#include "support/text.h"

namespace offtrace::harness {

std::string TargetProfile::version_text() const {
  return info.name + (info.build.empty() ? "" : " (" + info.build + ")");
}

void TargetProfile::observe(const Outcome& outcome, Observed& observed) const {
  observed.features.insert(observed.features.end(), outcome.features.begin(),
                           outcome.features.end());
}

Bisection TargetProfile::bisect(TrialRunner& runner) const {
  const Mode mode = runner.configuration().mode;
  return {.component = fmt::format("{}{}", name_of(mode), mode == Mode::Optimizer ? "" : " JIT")};
}

TargetProfile::TestSetup TargetProfile::as_test(const Subject& subject,
                                                const Configuration& configuration) const {
  Subject configured = subject.detached();
  configured.ini = all_settings(configured, configuration);
  return {configured};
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
  if (!subject.web_requests.empty())
    words.insert(words.end(), {"--request-list", request_file_for(file)});
  for (const auto& [option, count] :
       {std::pair("--requests", subject.requests), {"--workers", subject.workers}}) {
    if (count > 1) words.insert(words.end(), {option, std::to_string(count)});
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
