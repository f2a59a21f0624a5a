#include "reducers/reproducer.h"

#include "reducers/tuning.h"

namespace offtrace::reducers {

harness::Limits limits_for_experiment(const harness::Outcome& reference) {
  harness::Limits limits = harness::kGenerousLimits;
  limits.timeout = tuning::kTimeToCompile + tuning::kSlackForCompiling * reference.elapsed;
  limits.max_output = tuning::kSlack * reference.output.size() + harness::Limits().max_output;
  return limits;
}

bool is_right_without(std::span<const harness::Edge> blocked, harness::Target& target,
                      const Reproducer& reproducer, const harness::Outcome& reference,
                      const std::optional<harness::Limits>& limits) {
  return !blocked.empty() &&
         same_behaviour(reference, target.instrumentation()->run_without(
                                       blocked, reproducer.subject, reproducer.configuration,
                                       limits.value_or(limits_for_experiment(reference))));
}

}  // namespace offtrace::reducers
