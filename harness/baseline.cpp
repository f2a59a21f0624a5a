#include "harness/baseline.h"

#include "harness/tuning.h"

namespace offtrace::harness {

bool is_wrong_on(Target& baseline, const Subject& subject, const Configuration& failing,
                 const Limits& limits) {
  std::vector<Configuration> rows = baseline.profile().matrix(subject);
  rows.insert(rows.begin(), baseline.profile().adopt(subject, failing));
  Oracle oracle(baseline, {.limits = limits});
  const Judgement judgement = oracle.sift(subject, oracle.glance(subject, rows));
  if (judgement.verdict != Verdict::Agree)
    return judgement.diverges() || judgement.reason == Reason::NotRepeated;
  // With noise, a difference in a single run says nothing.
  return !judgement.is_noisy && !oracle.is_right_afresh(subject, judgement.reference(),
                                                        rows.front(), tuning::kProcessesOfBaseline);
}

}  // namespace offtrace::harness
