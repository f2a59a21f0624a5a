// What only real PHP's side of the harness knows: opcache's settings, its log, and its test runner.
#pragma once

#include "harness/model/profile.h"
#include "harness/php/build/build.h"
#include "harness/php/settings.h"

namespace offtrace::harness::php {

class Profile final : public TargetProfile {
 public:
  Profile(const Build& build, const Ini& users);

  const Settings& settings() const { return settings_; }

  std::vector<Configuration> matrix(const Subject& subject) const override;
  std::optional<Configuration> own_row(const Subject& subject) const override {
    return settings_.own(subject);
  }
  Ini common_ini(const Subject& subject) const override;
  std::vector<Omission> omissions(const Subject& subject) const override {
    return settings_.omissions(subject);
  }
  std::vector<Configuration> for_trial(const Subject& subject,
                                       std::optional<std::uint64_t> variation,
                                       std::uint64_t number) const override;
  std::string version_text() const override;
  Configuration adopt(const Subject& subject, const Configuration& foreign) const override;
  std::optional<Configuration> as_written(const Subject& subject) const override;
  bool is_switch(std::string_view setting) const override;
  Configuration with_mode_by_name(Configuration configuration) const override;

  std::optional<Configuration> with_room_to_spare(
      const Configuration& configuration) const override;
  Configuration with_least_room(Configuration configuration) const override;
  std::vector<Configuration> more_eager(const Configuration& configuration) const override;
  Configuration unbounded(Configuration configuration) const override;
  Configuration aged(Configuration configuration, const Demand& demand,
                     std::uint64_t seed) const override;
  std::vector<Capacity> capacities(const Configuration& configuration,
                                   const Demand& demand) const override;
  std::vector<Alternatives> workarounds(const Subject& subject, const Configuration& failing,
                                        const Blame& blame,
                                        const std::filesystem::path& folder) const override;
  void observe(const Outcome& outcome, Observed& observed) const override;
  Bisection bisect(TrialRunner& runner) const override;
  void add_details(TrialRunner& runner, Bisection& bisection) const override;

  std::optional<std::string> plain_command(const Subject& subject,
                                           const Configuration& configuration,
                                           const std::string& file) const override;
  std::string with_children(const Configuration& configuration,
                            const std::string& command) const override;
  TestSetup as_test(const Subject& subject, const Configuration& configuration) const override;

 private:
  std::vector<std::string> setting_arguments(const Subject& subject,
                                             const Configuration& configuration) const;
  Settings settings_;
  Ini defaults_;
};

}  // namespace offtrace::harness::php
