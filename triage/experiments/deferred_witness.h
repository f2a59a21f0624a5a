// A witness from another build, whose branch flips on this one have not been sought.
//
// Seeking them takes seconds, and a nightly job has hundreds of witnesses and a new build each
// night. So each waits until a hit comes whose own flips make it right too.
#pragma once

#include "harness/oracle/oracle.h"
#include "reducers/reproducer.h"
#include "triage/grouping/flips.h"

namespace offtrace::triage {

// Threads may share it, each with its own target.
class DeferredWitness {
 public:
  DeferredWitness(harness::Target& target, const harness::Subject& subject,
                  const harness::Judgement& divergence);

  // Whether enough of these make it right. For most witnesses that takes no run, or one or two.
  bool may_share(harness::Target& target, const Flips& flips) const;

 private:
  reducers::Reproducer reproducer_;
  harness::Outcome reference_;
  harness::Edges taken_;  // sorted
};

}  // namespace offtrace::triage
