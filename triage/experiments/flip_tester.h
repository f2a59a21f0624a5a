// Runs one wrong program with branches of the compiler flipped, and compares it with the reference.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "harness/oracle/oracle.h"
#include "reducers/reproducer.h"
#include "triage/experiments/branch_profile.h"
#include "triage/grouping/flips.h"

namespace offtrace::triage {

// Remembers each answer, so it serves one thread.
class FlipTester {
 public:
  // `target` must have instrumentation.
  FlipTester(harness::Target& target, const harness::Subject& subject,
             const harness::Judgement& divergence);

  const reducers::Reproducer& reproducer() const { return reproducer_; }

  // In every one of a few runs. A program that is wrong now and then seems right with any flip.
  bool is_always_wrong();
  bool hangs() const { return usual_end_ == harness::End::TimeLimit; }

  enum class Effect : std::uint8_t { Right, StillWrong, EndsOtherwise };
  Effect block(harness::Edge edge);
  // Whether it is right with each of these blocked, one at a time.
  bool is_right_with_each(const harness::Edges& edges);

 private:
  harness::Target& target_;
  reducers::Reproducer reproducer_;
  harness::Outcome reference_;
  harness::End usual_end_;
  harness::Limits limits_;
  std::optional<bool> is_always_wrong_;
  std::map<harness::Edge, Effect> effects_;
};

// See flip_search.cpp. It takes a thousand runs or two. There are none for a program that is wrong
// only now and then. `on_progress` may throw.
Flips find_flips(harness::Target& target, FlipTester& tester, const BranchProfile& profile,
                 const std::function<void()>& on_progress);

}  // namespace offtrace::triage
