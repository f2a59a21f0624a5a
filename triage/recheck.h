// What has become of a finding on some build.
#pragma once

#include "harness/target.h"
#include "triage/store/store.h"

namespace offtrace::triage {

struct Rechecked {
  std::optional<Check::Status> status;  // none if no witness could be judged
  std::string detail;                   // why not, or which witness is still wrong
};

// It is fixed once all of its witnesses are right. Adds the result to its checks, in memory.
Rechecked recheck(StoredFinding& finding, harness::Target& target);

}  // namespace offtrace::triage
