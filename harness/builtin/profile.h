// What only the built-in engine knows of itself.
#pragma once

#include "harness/model/profile.h"

namespace offtrace::harness::builtin {

struct Options {
  Ini ini;  // -d
  runtime::FaultSet faults;
  bool checkers = true;
};

bool is_engine_setting(std::string_view name);

class Profile final : public TargetProfile {
 public:
  explicit Profile(const Options& options);

  std::vector<Configuration> matrix(const Subject& subject) const override;
  std::vector<Configuration> for_trial(const Subject& subject,
                                       std::optional<std::uint64_t> variation,
                                       std::uint64_t number) const override;
  std::vector<std::pair<std::string, std::uint64_t>> counters(
      const Outcome& outcome) const override;
  Bisection bisect(TrialRunner& runner) const override;

 private:
  Ini with_users(Ini ini, const Subject& subject) const;

  Ini users_;
};

}  // namespace offtrace::harness::builtin
