// Finds a program's branch flips, by predicate switching.
//
// One run with breakpoints lists the edges that the compiler takes for the program. An edge is the
// more suspect the fewer right programs take it: ordinary ones, and near variants of this one. The
// most suspect are then blocked, one in each run. If the program comes out right, is still
// compiled, and ordinary programs can do without that edge too, it is a flip. One with which fewer
// traces are compiled may only have taken the wrong one away, and counts for less.

#include <algorithm>
#include <cmath>

#include "triage/experiments/flip_tester.h"
#include "triage/experiments/neighbourhood.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// Of two that are as suspect, the later to be taken is nearer to the mistake, and comes first.
std::vector<std::pair<double, harness::Edge>> rank_edges(harness::Target& target,
                                                         const FlipTester& tester,
                                                         const BranchProfile& profile,
                                                         const std::function<void()>& on_progress) {
  const harness::Edges taken =
      edges_of(target, tester.reproducer(), profile.uncommon(),
               tester.hangs() ? tuning::kTimeToWatchHang : tuning::kTimeToWatch);
  harness::Edges sorted = taken;
  std::ranges::sort(sorted);
  const std::vector<harness::Subject> neighbours =
      right_neighbours(target, tester.reproducer(), tester.limits(), on_progress);
  std::map<harness::Edge, double> shared;
  for (const harness::Subject& neighbour : neighbours) {
    for (const harness::Edge edge :
         edges_of(target, {neighbour, tester.reproducer().configuration}, sorted))
      ++shared[edge];
  }

  // The program itself takes the edge, and counts as one more of each sort.
  constexpr double kShareOfOne = 2.0 / tuning::kProgramsProfiled;
  std::vector<std::pair<double, harness::Edge>> ranked;
  for (auto edge = taken.rbegin(); edge != taken.rend(); ++edge) {
    const double share_of_neighbours =
        (shared[*edge] + 1) / static_cast<double>(neighbours.size() + 1);
    ranked.emplace_back(
        -std::log((profile.share_taking(*edge) + kShareOfOne) * share_of_neighbours), *edge);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  ranked.resize(std::min(ranked.size(),
                         tester.hangs() ? tuning::kMostEdgesTriedOfHang : tuning::kMostEdgesTried));
  return ranked;
}

}  // namespace

Flips find_flips(harness::Target& target, FlipTester& tester, const BranchProfile& profile,
                 const std::function<void()>& on_progress) {
  const harness::Instrumentation& code = *target.instrumentation();
  Flips flips = {.code_id = code.code_id()};
  if (!tester.is_always_wrong()) return flips;
  const auto flip_of = [&](harness::Edge edge, double suspicion) {
    return Flip{code.name_of(edge), suspicion, profile.share_taking(edge),
                code.name_of(code.first_of_condition(edge))};
  };

  profile.share_answers();
  std::vector<std::pair<double, harness::Edge>> cures;
  std::uint64_t most_traces = 0;
  for (const auto& [suspicion, edge] : rank_edges(target, tester, profile, on_progress)) {
    on_progress();
    if (tester.is_right_without(edge) &&
        (tester.traces_without(edge) > 0 || tester.usual_traces() == 0) &&
        !profile.is_needed(target, edge)) {
      cures.emplace_back(suspicion, edge);
      most_traces = std::max(most_traces, tester.traces_without(edge));
    } else if (!tester.is_as_wrong_without(edge) &&
               flips.near_misses.size() < tuning::kMostNearMisses) {
      flips.near_misses.push_back(flip_of(edge, tuning::kShareIfDoubtful * suspicion));
    }
  }
  profile.share_answers();

  // A wrong value may lead to traces that no right run has.
  const std::uint64_t all_traces = std::min(most_traces, tester.usual_traces());
  for (const auto& [suspicion, edge] : cures) {
    Flip& flip = flips.found.emplace_back(flip_of(edge, suspicion));
    flip.compiles_less = tester.traces_without(edge) < all_traces;
    if (flip.compiles_less) flip.suspicion *= tuning::kShareIfDoubtful;
  }
  std::ranges::stable_sort(flips.found, std::greater(), &Flip::suspicion);
  return flips;
}

}  // namespace offtrace::triage
