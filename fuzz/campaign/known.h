// Bugs that the user already knows of, and that a campaign counts but does not report.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/diff/target.h"
#include "fuzz/findings/bucket.h"

namespace offtrace::fuzz {

struct KnownBug {
  std::string signature;
  Fingerprint fingerprint;
};

// `path` is a campaign, a finding, a .php or .phpt reproducer, or a folder with any of these under
// it. A plain reproducer is run and reduced on `target`, to give it the signature that a hit would
// get. `note` hears of those that are of no use. Throws support::Error.
std::vector<KnownBug> load_known(const std::filesystem::path& path, diff::Target& target,
                                 unsigned jobs,
                                 const std::function<void(const std::string&)>& note);

}  // namespace offtrace::fuzz
