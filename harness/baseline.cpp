#include "harness/baseline.h"

#include "harness/tuning.h"

namespace offtrace::harness {

bool is_right_on(Target& baseline, const Subject& subject, const Configuration& failing,
                 const Limits& limits) {
  std::vector<Configuration> rows = baseline.profile().matrix(subject);
  rows.insert(rows.begin(), baseline.profile().adopt(subject, failing));
  Oracle oracle(baseline, {.limits = limits});
  const Judgement judgement = oracle.judge(subject, rows);
  if (judgement.verdict == Verdict::Agree)
    return oracle.is_right_afresh(subject, judgement.reference(), rows.front(),
                                  tuning::kProcessesOfBaseline);
  // Only lines differed that vary by themselves.
  return judgement.verdict == Verdict::Inconclusive &&
         (judgement.reason == Reason::Nondeterministic ||
          judgement.reason == Reason::InspectsEngine);
}

}  // namespace offtrace::harness
