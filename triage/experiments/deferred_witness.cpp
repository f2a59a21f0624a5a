#include "triage/experiments/deferred_witness.h"

#include <algorithm>

#include "triage/experiments/branch_profile.h"
#include "triage/tuning.h"

namespace offtrace::triage {

DeferredWitness::DeferredWitness(harness::Target& target, const harness::Subject& subject,
                                 const harness::Judgement& divergence)
    : reproducer_{subject, divergence.failing().configuration},
      reference_(divergence.reference()),
      taken_(edges_of(target, reproducer_)) {
  std::ranges::sort(taken_);
}

bool DeferredWitness::may_share(harness::Target& target, const Flips& flips) const {
  std::vector<WeighedFlip> taken = weigh(flips);
  std::erase_if(taken, [&](const WeighedFlip& flip) {
    return !std::ranges::binary_search(taken_, flip.edge);
  });
  double possible = 0;
  for (const WeighedFlip& flip : taken) possible += flip.weight;
  double shared = 0;
  for (const WeighedFlip& flip : taken) {
    if (possible < tuning::kWeightToTakeDeferred || shared >= tuning::kWeightToTakeDeferred) break;
    if (reducers::is_right_without({&flip.edge, 1}, target, reproducer_, reference_)) {
      shared += flip.weight;
    } else {
      possible -= flip.weight;
    }
  }
  return shared >= tuning::kWeightToTakeDeferred;
}

}  // namespace offtrace::triage
