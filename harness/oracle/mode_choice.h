// Which rows of a target's matrix the user wants a verdict on.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "harness/model/profile.h"

namespace offtrace::harness {

// Nothing chosen means all.
struct ModeChoice {
  bool has_own = false;  // the user's own settings of the JIT
  std::set<Mode> modes;  // each in all its rows

  // From a list such as "mine,function". Both throw support::Error.
  static ModeChoice parse(std::string_view list);
  std::vector<Configuration> rows(const TargetProfile& target, const Subject& subject) const;

  bool is_all() const { return !has_own && modes.empty(); }
  bool is_only_own() const { return has_own && modes.empty(); }
};

}  // namespace offtrace::harness
