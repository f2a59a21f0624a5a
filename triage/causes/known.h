// Bugs that the user already knows of, which are counted and not reported.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "triage/store/store.h"

namespace offtrace::triage {

struct KnownBug {
  std::string name;  // the path of its finding or reproducer
  Signature signature;
  Fingerprint fingerprint;
  reducers::Reproducer reproducer;
};

// `path` is a campaign, a finding, a .php or .phpt reproducer, or a folder with any of these under
// it. A plain reproducer is reduced and diagnosed on `target`, as a hit would be. `note` hears of
// those that are of no use. Throws support::Error.
std::vector<KnownBug> load_known(const std::filesystem::path& path, harness::Target& target,
                                 unsigned jobs,
                                 const std::function<void(const std::string&)>& note);

// What `target` makes of the finding's reproducer today, if it still goes wrong.
std::optional<Signature> diagnose_again(const StoredFinding& finding, harness::Target& target);

}  // namespace offtrace::triage
