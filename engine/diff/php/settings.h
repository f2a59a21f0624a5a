// Which settings each run of a real php gets.
//
// The user's settings come from -d and from a test's --INI-- section, and -d wins. Those of
// opcache go into the configurations, over offtrace's own, and never reach the reference.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/diff/configuration.h"
#include "engine/diff/program.h"

namespace offtrace::diff::php {

class Settings {
 public:
  // `extension` is the zend_extension that loads opcache, or empty.
  Settings(Ini users, std::string extension)
      : users_(std::move(users)), extension_(std::move(extension)) {}

  std::vector<Configuration> matrix(const Program& program) const;
  Configuration vary(std::uint64_t seed) const;
  Ini common(const Program& program) const;
  // All that php is given for one run.
  Ini for_run(const Program& program, const Configuration& configuration) const;

 private:
  Ini users_for(const Program& program) const;
  Configuration complete(Mode mode, Ini ini, const Program& program) const;

  Ini users_;
  std::string extension_;
};

}  // namespace offtrace::diff::php
