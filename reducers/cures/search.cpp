#include "reducers/cures/search.h"

#include <algorithm>

namespace offtrace::reducers {
namespace {

using Effect = Specimen::Effect;

// An edge that more programs take would cure bugs of every sort.
constexpr double kCommonest = 0.8;
// For a slow build. The rarest edges come first.
constexpr support::Seconds kLongestSearch{30};

constexpr std::string_view kPlainestHotProgram =
    "<?php function same($n) { return $n; } for ($i = 0; $i < 300; $i++) same($i);";

diff::Edges suspects_in(diff::Target& target, const Specimen& specimen, const Survey& survey) {
  const Reproducer& subject = specimen.reproducer();
  const diff::Edges interpreted = edges_of(target, {subject.program, {}});
  // The survey knows nothing of what these settings do to any program at all.
  const diff::Edges routine = edges_of(
      target, {{std::string(kPlainestHotProgram), subject.program.ini}, subject.configuration});

  diff::Edges suspects = specimen.edges();
  std::erase_if(suspects, [&](diff::Edge edge) {
    return survey.share_taking(edge) > kCommonest || survey.is_interpreters(edge) ||
           std::ranges::binary_search(routine, edge) ||
           std::ranges::binary_search(interpreted, edge) ||
           std::ranges::binary_search(interpreted, diff::opposite_of(edge));
  });
  std::ranges::stable_sort(suspects, {},
                           [&](diff::Edge edge) { return survey.share_taking(edge); });
  return suspects;
}

}  // namespace

Cures find_cures(diff::Target& target, const Specimen& specimen, const Survey& survey,
                 const std::function<void()>& on_progress) {
  Cures cures = {.code_id = target.code_id(), .of_crash = specimen.crashes()};
  if (!specimen.is_wrong()) return cures;
  const support::Stopwatch clock;
  for (const diff::Edge edge : suspects_in(target, specimen, survey)) {
    on_progress();
    if (clock.elapsed() > kLongestSearch) break;
    if (survey.is_known_to_be_needed(edge)) continue;
    const Effect effect = specimen.block(target, edge);
    // Asking about an edge that did harm spares later searches from trying it.
    if (effect == Effect::Unchanged || survey.is_needed(target, edge)) continue;
    if (effect == Effect::Right && specimen.block(target, edge) == Effect::Right)
      cures.shares[edge] = survey.share_taking(edge);
  }
  return cures;
}

diff::Edges cures_among(std::span<const WeighedCure> cures, double least, diff::Target& target,
                        const Specimen& specimen) {
  if (!specimen.is_wrong()) return {};
  double hope = 0;
  for (const WeighedCure& cure : cures) hope += specimen.takes(cure.edge) ? cure.weight : 0;
  diff::Edges working;
  for (const WeighedCure& cure : cures) {
    if (hope < least) break;
    if (!specimen.takes(cure.edge)) continue;
    if (specimen.block(target, cure.edge) == Effect::Right) {
      working.push_back(cure.edge);
    } else {
      hope -= cure.weight;
    }
  }
  return hope < least ? diff::Edges() : working;
}

}  // namespace offtrace::reducers
