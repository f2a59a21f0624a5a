// Takes the paths of the user's machine out of what is meant for posting.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "harness/model/profile.h"

namespace offtrace::harness {

// With opcache loaded by its name, and not from a build tree. TargetProfile::adopt() undoes it.
Configuration for_posting(Configuration configuration);

// Of a wrapper, whose arguments may be anything, only valgrind's name is for posting: a reader
// needs it to see the bug.
std::vector<std::string> wrapper_for_posting(const TargetInfo& target);

// Rewrites a command, or what a crash printed: php and opcache are named without their folders,
// and php's sources from the root of their tree.
class LocalPaths {
 public:
  LocalPaths(const TargetInfo& target, const Configuration& configuration);

  std::string removed_from(std::string text) const;

 private:
  std::vector<std::pair<std::string, std::string>> replacements_;  // in the order of their use
};

}  // namespace offtrace::harness
