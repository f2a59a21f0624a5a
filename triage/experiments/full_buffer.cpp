#include "triage/experiments/full_buffer.h"

#include <fmt/core.h>

namespace offtrace::triage {

std::optional<Signature> signature_of_full_buffer(harness::Target& target,
                                                  const harness::Subject& subject,
                                                  const harness::Judgement& divergence) {
  const std::optional<harness::Configuration> roomy =
      target.profile().with_room_to_spare(divergence.failing().configuration);
  if (!roomy || harness::Oracle(target, {.limits = harness::kGenerousLimits})
                    .run_against(subject, divergence.reference(), *roomy, {}, /*hasty=*/true)
                    .difference)
    return std::nullopt;
  return Signature{
      .key = fmt::format("full buffer, {}, {}", name_of(roomy->mode), name_of(divergence.kind))};
}

}  // namespace offtrace::triage
