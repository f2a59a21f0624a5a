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
    return reducers::is_right_without({&flip, 1}, target, reproducer, *reference,
                                      symptom.kind == harness::Kind::Hang
                                          ? std::optional(limits_for_flips(*reference, nullptr))
                                          : std::nullopt);
  });
}

}  // namespace offtrace::triage
