#include "triage/cures/search.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Effect = Specimen::Effect;

constexpr std::string_view kPlainestHotProgram =
    "<?php function same($n) { return $n; } for ($i = 0; $i < 300; $i++) same($i);";

harness::Edges suspects_in(harness::Target& target, const Specimen& specimen,
                           const Survey& survey) {
  const reducers::Reproducer& reproducer = specimen.reproducer();
  const harness::Edges interpreted = edges_of(target, {reproducer.subject, {}});
  // The survey knows nothing of what these settings do to any program at all.
  const harness::Edges routine = edges_of(
      target,
      {{std::string(kPlainestHotProgram), reproducer.subject.ini}, reproducer.configuration});

  harness::Edges suspects = specimen.edges();
  std::erase_if(suspects, [&](harness::Edge edge) {
    return survey.share_taking(edge) > tuning::kCommonestCure || survey.is_interpreters(edge) ||
           std::ranges::binary_search(routine, edge) ||
           std::ranges::binary_search(interpreted, edge) ||
           std::ranges::binary_search(interpreted, harness::opposite_of(edge));
  });
  std::ranges::stable_sort(suspects, {},
                           [&](harness::Edge edge) { return survey.share_taking(edge); });
  return suspects;
}

}  // namespace

Cures find_cures(harness::Target& target, const Specimen& specimen, const Survey& survey,
                 const std::function<void()>& on_progress) {
  Cures cures = {.code_id = target.instrumentation()->code_id(), .of_crash = specimen.crashes()};
  if (!specimen.is_wrong()) return cures;
  const support::Stopwatch clock;
  for (const harness::Edge edge : suspects_in(target, specimen, survey)) {
    on_progress();
    if (clock.elapsed() > tuning::kLongestSearchForCures) break;
    if (survey.is_known_to_be_needed(edge)) continue;
    const Effect effect = specimen.block(target, edge);
    // Asking about an edge that did harm spares later searches from trying it.
    if (effect == Effect::Unchanged || survey.is_needed(target, edge)) continue;
    if (effect == Effect::Right && specimen.block(target, edge) == Effect::Right)
      cures.shares[edge] = survey.share_taking(edge);
  }
  return cures;
}

harness::Edges cures_among(std::span<const WeighedCure> cures, double least,
                           harness::Target& target, const Specimen& specimen) {
  if (!specimen.is_wrong()) return {};
  double hope = 0;
  for (const WeighedCure& cure : cures) hope += specimen.takes(cure.edge) ? cure.weight : 0;
  harness::Edges working;
  for (const WeighedCure& cure : cures) {
    if (hope < least) break;
    if (!specimen.takes(cure.edge)) continue;
    if (specimen.block(target, cure.edge) == Effect::Right) {
      working.push_back(cure.edge);
    } else {
      hope -= cure.weight;
    }
  }
  return hope < least ? harness::Edges() : working;
}

}  // namespace offtrace::triage
