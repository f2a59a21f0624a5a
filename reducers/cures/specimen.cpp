#include "reducers/cures/specimen.h"

#include <algorithm>
#include <utility>

namespace offtrace::reducers {
namespace {

using support::Seconds;

constexpr int kRunsToTrust = 4;

// Time enough to compile and run what took `usual`.
diff::Limits limits_for(const diff::Outcome& usual, Seconds timeout) {
  diff::Limits limits = diff::kGenerousLimits;
  limits.timeout = timeout;
  limits.max_output = 4 * usual.output.size() + (1U << 20);
  return limits;
}

diff::Limits patient_limits(const diff::Outcome& reference) {
  return limits_for(reference, Seconds(0.1) + 10 * reference.elapsed);
}

}  // namespace

Specimen::Specimen(diff::Target& target, Reproducer reproducer)
    : reproducer_(std::move(reproducer)),
      reference_(target.run(reproducer_.program, {}, {.limits = diff::kGenerousLimits})) {
  if (reference_.end != diff::End::Finished) return;
  int right = 0;
  Seconds least = patient_limits(reference_).timeout;
  for (int run = 0; run < kRunsToTrust; ++run) {
    usual_ = target.run(reproducer_.program, reproducer_.configuration,
                        {.limits = patient_limits(reference_)});
    if (usual_.end == diff::End::Unavailable) return;
    right += same_behaviour(reference_, usual_) ? 1 : 0;
    least = std::min(least, is_limit(usual_.end) ? 2 * reference_.elapsed : usual_.elapsed);
  }
  is_wrong_ = right == 0;
  is_right_ = right == kRunsToTrust;
  // One blocked edge in fifty makes the compiler loop, so this limit decides what a search costs.
  limits_ = limits_for(reference_, Seconds(0.008) + 2 * least + reference_.elapsed);
  edges_ = edges_of(target, reproducer_);
}

bool Specimen::takes(diff::Edge edge) const {
  return std::ranges::binary_search(edges_, edge);
}

Specimen::Effect Specimen::block(diff::Target& target, diff::Edge edge) const {
  const diff::Outcome outcome = target.run(reproducer_.program, reproducer_.configuration,
                                           {.limits = limits_, .blocked = {&edge, 1}});
  if (same_behaviour(reference_, outcome)) return Effect::Right;
  return same_behaviour(usual_, outcome) ? Effect::Unchanged : Effect::Changed;
}

diff::Edges edges_of(diff::Target& target, const Reproducer& reproducer) {
  diff::Limits limits = diff::kGenerousLimits;
  limits.timeout = Seconds(2);
  return target
      .run(reproducer.program, reproducer.configuration, {.limits = limits, .list_edges = true})
      .edges;
}

bool is_cured_by(std::span<const diff::Edge> blocked, diff::Target& target,
                 const Reproducer& reproducer, const diff::Outcome& reference) {
  return !blocked.empty() &&
         same_behaviour(reference,
                        target.run(reproducer.program, reproducer.configuration,
                                   {.limits = patient_limits(reference), .blocked = blocked}));
}

}  // namespace offtrace::reducers
