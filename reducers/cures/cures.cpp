#include "reducers/cures/cures.h"

#include <algorithm>
#include <cmath>

namespace offtrace::reducers {

void CureScale::add(const Cures& bug) {
  for (const auto& cure : bug.shares) ++bugs_cured_[cure.first];
}

double CureScale::weight(diff::Edge edge, double share, int bugs) const {
  const auto found = bugs_cured_.find(edge);
  const int others = found == bugs_cured_.end() ? 0 : std::max(found->second - bugs, 0);
  return -std::log(0.9 * share + 0.1) / std::sqrt(1 + others);
}

// The cosine of the angle between the two vectors of weights.
double CureScale::likeness(const Cures& known, const Cures& other) const {
  double shared = 0;
  double of_known = 0;
  double of_other = 0;
  for (const auto& [edge, share] : known.shares) of_known += std::pow(weight(edge, share, 1), 2);
  for (const auto& [edge, share] : other.shares) {
    const bool is_shared = known.shares.contains(edge);
    const double square = std::pow(weight(edge, share, is_shared ? 1 : 0), 2);
    of_other += square;
    shared += is_shared ? square : 0;
  }
  return shared / std::sqrt(of_known * of_other);
}

diff::Edges CureScale::ranked(const Cures& known) const {
  diff::Edges edges;
  for (const auto& cure : known.shares) edges.push_back(cure.first);
  std::ranges::stable_sort(
      edges, {}, [&](diff::Edge edge) { return -weight(edge, known.shares.at(edge), 1); });
  return edges;
}

}  // namespace offtrace::reducers
