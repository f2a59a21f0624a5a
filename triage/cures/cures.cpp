#include "triage/cures/cures.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

int misses_of(const Cures& cures, harness::Edge edge) {
  const auto found = cures.misses.find(edge);
  return found == cures.misses.end() ? 0 : found->second;
}

}  // namespace

void Cures::learn_from(const Cures& repeat) {
  if (!can_compare_with(repeat)) return;
  for (const auto& cure : shares) {
    if (!repeat.shares.contains(cure.first)) ++misses[cure.first];
  }
}

void CureScale::add(const Cures& bug) {
  for (const auto& cure : bug.shares) ++bugs_cured_[cure.first];
}

// The branch that makes a mistake is often a common one, so its share counts for little.
double CureScale::weight(harness::Edge edge, double share, int own) const {
  const auto found = bugs_cured_.find(edge);
  const int others = found == bugs_cured_.end() ? 0 : std::max(found->second - own, 0);
  return std::pow((3 - std::log(0.9 * share + 0.1)) / (1 + others), 2);
}

std::vector<WeighedCure> CureScale::weigh(const Cures& cures) const {
  int fewest = INT_MAX;
  for (const auto& cure : cures.shares) fewest = std::min(fewest, misses_of(cures, cure.first));
  std::vector<WeighedCure> weighed;
  double total = 0;
  for (const auto& [edge, share] : cures.shares) {
    const double trust = std::pow(tuning::kLeftByAMiss, misses_of(cures, edge) - fewest);
    weighed.push_back({edge, trust * weight(edge, share, 1)});
    total += weighed.back().weight;
  }
  for (WeighedCure& cure : weighed) cure.weight /= total;
  std::ranges::stable_sort(weighed, std::greater(), &WeighedCure::weight);
  return weighed;
}

// The geometric mean of the parts of their weights that the two share.
double CureScale::likeness(const Cures& known, const Cures& other) const {
  double part_of_known = 0;
  for (const WeighedCure& cure : weigh(known))
    part_of_known += other.shares.contains(cure.edge) ? cure.weight : 0;
  double shared = 0;
  double unshared = 0;
  for (const auto& [edge, share] : other.shares) {
    const bool is_shared = known.shares.contains(edge);
    (is_shared ? shared : unshared) += weight(edge, share, is_shared ? 1 : 0);
  }
  return std::sqrt(part_of_known * shared / (shared + unshared));
}

}  // namespace offtrace::triage
