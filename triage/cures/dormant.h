// A witness from another build whose cures on this one have not been sought.
//
// Seeking them takes seconds, and a nightly job has hundreds of witnesses and a new build each
// night. So each waits until a hit comes whose own cures cure it.
#pragma once

#include "harness/oracle.h"
#include "reducers/reproducer.h"
#include "triage/cures/cures.h"

namespace offtrace::triage {

// Threads may share it, each with its own target.
class Dormant {
 public:
  Dormant(harness::Target& target, const harness::Subject& subject,
          const harness::Judgement& divergence);

  // Whether enough of these cure it. For most witnesses that takes no run, or one or two.
  bool may_share(harness::Target& target, const Cures& cures) const;

 private:
  reducers::Reproducer reproducer_;
  harness::Outcome reference_;
  harness::Edges taken_;  // sorted
};

}  // namespace offtrace::triage
