#include "triage/experiments/full_buffer.h"

#include <fmt/core.h>

#include "triage/tuning.h"

namespace offtrace::triage {

std::optional<Signature> signature_of_full_buffer(harness::Target& target,
                                                  const harness::Subject& subject,
                                                  const harness::Judgement& divergence) {
  const harness::Configuration& cramped = divergence.failing().configuration;
  const std::optional<harness::Configuration> roomy = target.profile().with_room_to_spare(cramped);
  if (!roomy) return std::nullopt;
  harness::Oracle oracle(target, {.limits = harness::kGenerousLimits});
  const auto is_right_in = [&](const harness::Configuration& configuration) {
    return same_behaviour(
        divergence.reference(),
        oracle.run_against(subject, divergence.reference(), configuration, {}, /*hasty=*/true)
            .outcome);
  };
  // A program that is wrong now and then might be right with either.
  for (int turn = 0; turn < tuning::kRunsToTrust / 2; ++turn) {
    if (!is_right_in(*roomy) || is_right_in(cramped)) return std::nullopt;
  }
  return Signature{
      .key = fmt::format("full buffer, {}, {}", name_of(roomy->mode), name_of(divergence.kind))};
}

}  // namespace offtrace::triage
