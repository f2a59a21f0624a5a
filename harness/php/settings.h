// Which settings each run of a real php gets.
//
// The user's settings come from -d and from a test's --INI-- section, and -d wins. Those of
// opcache go into the configurations, over offtrace's own, and never reach the reference.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/configuration.h"
#include "harness/model/subject.h"
#include "harness/model/verdict.h"

namespace offtrace::harness::php {

Ini thresholds_at(const std::string& count);

class Settings {
 public:
  // `extension` is the zend_extension that loads opcache, and `modules` the folder of a build
  // tree's other extensions. Either may be empty.
  Settings(Ini users, std::string extension, std::string modules)
      : users_(std::move(users)), extension_(std::move(extension)), modules_(std::move(modules)) {}

  // Each mode at its usual settings, which show most bugs.
  std::vector<Configuration> usual(const Subject& subject) const;
  // Those, and the rarer settings that some known bug needs.
  std::vector<Configuration> matrix(const Subject& subject) const;
  // For runs with side effects: each JIT once, and the tracing one at its most eager too.
  std::vector<Configuration> fewest(const Subject& subject) const;
  // The user's own, unless they leave the JIT off.
  std::optional<Configuration> own(const Subject& subject) const;
  std::optional<Configuration> as_written(const Subject& subject) const;
  // Those of the user's that make opcache print or log its own work, which no comparison gets.
  Ini diagnostics(const Subject& subject) const;
  Configuration vary(const Subject& subject, std::uint64_t seed) const;
  Ini common(const Subject& subject) const;
  bool preloads(const Subject& subject) const;
  std::vector<Omission> omissions(const Subject& subject) const;
  // All that php is given for one run.
  Ini for_run(const Subject& subject, const Configuration& configuration) const;

 private:
  Ini users_for(const Subject& subject) const;
  // The user's own settings, exactly as they are given, unless another row has them.
  std::optional<Configuration> unlike_others(const Subject& subject) const;
  // With that before all others of a JIT.
  std::vector<Configuration> with_own_jit(const Subject& subject,
                                          std::vector<Configuration> rows) const;
  Configuration complete(Mode mode, Ini ini, const Subject& subject) const;

  Ini users_;
  std::string extension_;
  std::string modules_;
};

}  // namespace offtrace::harness::php
