// Bugs that the user already knows of, which are counted and not reported.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/findings/store.h"

namespace offtrace::fuzz {

struct KnownBug {
  std::string name;  // the path of its finding or reproducer
  reducers::Signature signature;
  Fingerprint fingerprint;
  reducers::Reproducer reproducer;
};

// `path` is a campaign, a finding, a .php or .phpt reproducer, or a folder with any of these under
// it. A plain reproducer is reduced and diagnosed on `target`, as a hit would be. `note` hears of
// those that are of no use. Throws support::Error.
std::vector<KnownBug> load_known(const std::filesystem::path& path, diff::Target& target,
                                 unsigned jobs,
                                 const std::function<void(const std::string&)>& note);

// What `target` makes of the finding's reproducer today, if it still goes wrong.
std::optional<reducers::Signature> diagnose_again(const StoredFinding& finding,
                                                  diff::Target& target);

}  // namespace offtrace::fuzz
