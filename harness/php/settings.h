// Which settings each run of a real php gets.
//
// The user's settings come from -d and from a test's --INI-- section, and -d wins. Those of
// opcache go into the configurations, over offtrace's own, and never reach the reference.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/configuration.h"
#include "harness/subject.h"

namespace offtrace::harness::php {

class Settings {
 public:
  // `extension` is the zend_extension that loads opcache, or empty.
  Settings(Ini users, std::string extension)
      : users_(std::move(users)), extension_(std::move(extension)) {}

  std::vector<Configuration> matrix(const Subject& subject) const;
  Configuration vary(std::uint64_t seed) const;
  Ini common(const Subject& subject) const;
  // All that php is given for one run.
  Ini for_run(const Subject& subject, const Configuration& configuration) const;

 private:
  Ini users_for(const Subject& subject) const;
  Configuration complete(Mode mode, Ini ini, const Subject& subject) const;

  Ini users_;
  std::string extension_;
};

}  // namespace offtrace::harness::php
