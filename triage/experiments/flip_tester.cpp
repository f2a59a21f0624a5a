#include "triage/experiments/flip_tester.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {

FlipTester::FlipTester(harness::Target& target, const harness::Subject& subject,
                       const harness::Judgement& divergence)
    : target_(target),
      reproducer_{subject, divergence.failing().configuration},
      reference_(divergence.reference()),
      usual_end_(divergence.failing().outcome.end),
      limits_(reducers::limits_for_experiment(reference_)) {
  // A run that comes out right does no more than compile the program and interpret it, however long
  // a wrong one goes on.
  const support::Seconds usual =
      is_limit(usual_end_) ? reference_.elapsed
                           : std::min(divergence.failing().outcome.elapsed, limits_.timeout);
  limits_.timeout = tuning::kLeastTimeWithBlockedEdge +
                    tuning::kSlackWithBlockedEdge * (usual + reference_.elapsed);
}

bool FlipTester::is_always_wrong() {
  for (int run = 0; !is_always_wrong_ && run < tuning::kRunsToTrust; ++run) {
    const harness::Outcome outcome =
        target_.run(reproducer_.subject, reproducer_.configuration, {.limits = limits_});
    if (!harness::difference(reference_, outcome)) is_always_wrong_ = false;
  }
  return is_always_wrong_.emplace(is_always_wrong_.value_or(true));
}

FlipTester::Effect FlipTester::block(harness::Edge edge) {
  if (const auto known = effects_.find(edge); known != effects_.end()) return known->second;
  const harness::Outcome outcome = target_.instrumentation()->run_without(
      {&edge, 1}, reproducer_.subject, reproducer_.configuration, limits_);
  return effects_[edge] = same_behaviour(reference_, outcome) ? Effect::Right
                          : outcome.end == usual_end_         ? Effect::StillWrong
                                                              : Effect::EndsOtherwise;
}

bool FlipTester::is_right_with_each(const harness::Edges& edges) {
  const auto flips = [this](harness::Edge edge) { return block(edge) == Effect::Right; };
  return !edges.empty() && std::ranges::all_of(edges, flips) && is_always_wrong();
}

}  // namespace offtrace::triage
