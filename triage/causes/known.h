// Bugs that the user already knows of, which are counted and not reported.
#pragma once

#include <filesystem>
#include <vector>

#include "triage/store/store.h"

namespace offtrace::triage {

struct KnownBugs {
  struct Program {
    std::filesystem::path file;
    harness::Subject subject;
  };

  std::vector<StoredFinding> findings;
  std::vector<Program> programs;

  // `path` is a campaign, a finding, a .php or .phpt reproducer, or a folder with any of these
  // under it. Their lessons are added to `lessons`, and `note` hears of what is of no use. Runs
  // nothing. Throws support::Error.
  void add_from(const std::filesystem::path& path, const harness::Family& family, Lessons& lessons,
                const Salvage::Note& note);
};

}  // namespace offtrace::triage
