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

// `wrong` is null for a hang.
harness::Limits limits_for_flips(const harness::Outcome& reference, const harness::Outcome* wrong);

// Remembers each answer, so it serves one thread.
class FlipTester {
 public:
  // To block or watch an edge, `target` must have instrumentation.
  FlipTester(harness::Target& target, const harness::Subject& subject,
             const harness::Judgement& divergence);

  const reducers::Reproducer& reproducer() const { return reproducer_; }
  const harness::Limits& limits() const { return limits_; }  // enough for a right run

  // In every one of a few runs. A program that is wrong now and then seems right with any flip.
  bool is_always_wrong();
  bool hangs() const { return usual_.end == harness::End::TimeLimit; }

  // Whether it is right with this edge blocked.
  bool is_right_without(harness::Edge edge) { return block(edge).is_right; }
  bool is_as_wrong_without(harness::Edge edge) { return block(edge).is_as_wrong; }
  // The traces that are compiled then, and as a rule. Many a branch only makes the JIT give up.
  std::uint64_t traces_without(harness::Edge edge) { return block(edge).traces; }
  std::uint64_t usual_traces() const;
  // Whether it is right with one of `flips`: alone, or while those of other bugs are held too.
  bool is_cured_by_any(std::span<const harness::Edge> flips, harness::Edges of_others);
  // Of edges that are sorted, and still in that order.
  harness::Edges taken_of(std::span<const harness::Edge> edges) const;

 private:
  struct Effect {
    bool is_right;
    bool is_as_wrong;
    std::uint64_t traces;
  };

  Effect block(harness::Edge edge);

  harness::Target& target_;
  reducers::Reproducer reproducer_;
  harness::Outcome reference_;
  harness::Outcome usual_;
  harness::Limits limits_;
  std::optional<bool> is_always_wrong_;
  bool can_be_patched_ = false;  // by the last try
  std::map<harness::Edge, Effect> effects_;
};

// See flip_search.cpp. It takes a few hundred runs. There are none for a program that is wrong only
// now and then. `on_progress` may throw.
Flips find_flips(harness::Target& target, FlipTester& tester, const BranchProfile& profile,
                 const std::function<void()>& on_progress);

// Those that this build has, in the same order.
harness::Edges edges_named(harness::Target& target, std::span<const std::string> names);
harness::Edges edges_named(harness::Target& target, std::span<const Flip> flips);

}  // namespace offtrace::triage
