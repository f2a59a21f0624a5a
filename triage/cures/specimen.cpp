#include "triage/cures/specimen.h"

#include <algorithm>
#include <utility>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using support::Seconds;

}  // namespace

Specimen::Specimen(harness::Target& target, reducers::Reproducer reproducer)
    : reproducer_(std::move(reproducer)),
      reference_(target.run(reproducer_.subject, {}, {.limits = harness::kGenerousLimits})) {
  if (reference_.end != harness::End::Finished) return;
  int right = 0;
  Seconds least = reducers::limits_for_experiment(reference_).timeout;
  for (int run = 0; run < tuning::kRunsToTrust; ++run) {
    usual_ = target.run(reproducer_.subject, reproducer_.configuration,
                        {.limits = reducers::limits_for_experiment(reference_)});
    if (usual_.end == harness::End::Unavailable) return;
    right += same_behaviour(reference_, usual_) ? 1 : 0;
    least = std::min(least, is_limit(usual_.end) ? 2 * reference_.elapsed : usual_.elapsed);
  }
  is_wrong_ = right == 0;
  is_right_ = right == tuning::kRunsToTrust;
  limits_ = reducers::limits_for_experiment(reference_);
  limits_.timeout = tuning::kLeastTimeWithBlockedEdge + 2 * least + reference_.elapsed;
  edges_ = edges_of(target, reproducer_);
}

bool Specimen::takes(harness::Edge edge) const {
  return std::ranges::binary_search(edges_, edge);
}

Specimen::Effect Specimen::block(harness::Target& target, harness::Edge edge) const {
  const harness::Outcome outcome = target.instrumentation()->run_without(
      {&edge, 1}, reproducer_.subject, reproducer_.configuration, limits_);
  if (same_behaviour(reference_, outcome)) return Effect::Right;
  return same_behaviour(usual_, outcome) ? Effect::Unchanged : Effect::Changed;
}

harness::Edges edges_of(harness::Target& target, const reducers::Reproducer& reproducer) {
  harness::Limits limits = harness::kGenerousLimits;
  limits.timeout = harness::Limits().timeout;
  return target.instrumentation()->watch(reproducer.subject, reproducer.configuration, limits);
}

}  // namespace offtrace::triage
