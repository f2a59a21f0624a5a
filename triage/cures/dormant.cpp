#include "triage/cures/dormant.h"

#include <algorithm>

#include "triage/cures/survey.h"
#include "triage/tuning.h"

namespace offtrace::triage {

Dormant::Dormant(harness::Target& target, const harness::Subject& subject,
                 const harness::Judgement& divergence)
    : reproducer_{subject, divergence.failing().configuration},
      reference_(divergence.reference()),
      taken_(edges_of(target, reproducer_)) {
  std::ranges::sort(taken_);
}

bool Dormant::may_share(harness::Target& target, const Cures& cures) const {
  std::vector<WeighedCure> taken = weigh(cures);
  std::erase_if(taken, [&](const WeighedCure& cure) {
    return !std::ranges::binary_search(taken_, cure.edge);
  });
  double possible = 0;
  for (const WeighedCure& cure : taken) possible += cure.weight;
  double cured = 0;
  for (const WeighedCure& cure : taken) {
    if (possible < tuning::kWeightToWake || cured >= tuning::kWeightToWake) break;
    if (reducers::is_right_without({&cure.edge, 1}, target, reproducer_, reference_)) {
      cured += cure.weight;
    } else {
      possible -= cure.weight;
    }
  }
  return cured >= tuning::kWeightToWake;
}

}  // namespace offtrace::triage
