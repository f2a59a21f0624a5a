#include "triage/cures/search.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// The last to be taken first.
harness::Edges suspects_in(harness::Target& target, const reducers::Reproducer& reproducer,
                           const Survey& survey) {
  harness::Edges interpreted = edges_of(target, {reproducer.subject, {}});
  std::ranges::sort(interpreted);
  harness::Edges suspects = edges_of(target, reproducer);
  std::erase_if(suspects, [&](harness::Edge edge) {
    return survey.share_taking(edge) > tuning::kCommonestCure ||
           std::ranges::binary_search(interpreted, edge) ||
           std::ranges::binary_search(interpreted, harness::opposite_of(edge));
  });
  std::ranges::reverse(suspects);
  return suspects;
}

}  // namespace

Cures find_cures(harness::Target& target, Specimen& specimen, const Survey& survey,
                 const std::function<void()>& on_progress) {
  using Effect = Specimen::Effect;
  Cures cures = {.code_id = target.instrumentation()->code_id()};
  if (!specimen.is_always_wrong()) return cures;
  survey.share_answers();
  harness::Edges suspects = suspects_in(target, specimen.reproducer(), survey);
  suspects.resize(std::min(suspects.size(),
                           specimen.hangs() ? tuning::kMostSuspectsOfHang : tuning::kMostSuspects));
  for (const harness::Edge edge : suspects) {
    on_progress();
    const Effect effect =
        survey.is_known_to_be_needed(edge) ? Effect::StillWrong : specimen.block(edge);
    // Asking about an edge that did harm spares later searches from trying it.
    if (effect != Effect::StillWrong && !survey.is_needed(target, edge) &&
        effect == Effect::Right) {
      cures.found.push_back({edge, survey.share_taking(edge)});
    } else {
      cures.in_vain.push_back(edge);
    }
  }
  survey.share_answers();
  std::ranges::sort(cures.in_vain);
  return cures;
}

}  // namespace offtrace::triage
