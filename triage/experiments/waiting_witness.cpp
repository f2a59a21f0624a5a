#include "triage/experiments/waiting_witness.h"

#include <algorithm>

#include "triage/experiments/flip_tester.h"

namespace offtrace::triage {

bool WaitingWitness::resembles(harness::Target& target, std::span<const harness::Edge> flips,
                               const harness::Symptom& other) const {
  if (flips.empty()) return symptom == other;
  std::optional<harness::Outcome> reference;
  return std::ranges::any_of(flips, [&](harness::Edge flip) {
    if (!std::ranges::binary_search(taken, flip)) return false;
    if (!reference)
      reference = target.run(reproducer.subject, {}, {.limits = harness::kGenerousLimits});
    // A hang waits out the limit for nearly every flip.
    const harness::Limits limits = symptom.kind == harness::Kind::Hang
                                       ? limits_for_flips(*reference, nullptr)
                                       : reducers::limits_for_experiment(*reference);
    return same_behaviour(*reference,
                          target.instrumentation()->run_without({&flip, 1}, reproducer.subject,
                                                                reproducer.configuration, limits));
  });
}

}  // namespace offtrace::triage
