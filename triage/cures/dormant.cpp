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
  std::vector<WeighedCure> heaviest = weigh(cures);
  heaviest.resize(std::min(heaviest.size(), tuning::kCuresToWake));
  return std::ranges::any_of(heaviest, [&](const WeighedCure& cure) {
    return std::ranges::binary_search(taken_, cure.edge) &&
           reducers::is_right_without({&cure.edge, 1}, target, reproducer_, reference_);
  });
}

}  // namespace offtrace::triage
