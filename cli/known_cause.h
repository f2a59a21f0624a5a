// Whether a user's bug is one that offtrace has met before.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reducers/reducer.h"

namespace offtrace::cli {

struct KnownCause {
  std::string path;
  std::string wrong_on;  // the versions that its test is marked for, if it has a mark
};

// The copy of corpus/php-bugs that comes with offtrace, if it is there.
std::vector<std::filesystem::path> shipped_bugs();

// The first time on a build, this takes a minute.
std::optional<KnownCause> find_known_cause(harness::Target& target,
                                           const reducers::Reduction& reduction,
                                           std::vector<std::filesystem::path> known, unsigned jobs);

}  // namespace offtrace::cli
