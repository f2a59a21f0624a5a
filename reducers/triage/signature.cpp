#include "reducers/triage/signature.h"

#include <algorithm>
#include <cmath>

namespace offtrace::reducers {
namespace {

double product(const Signature& left, const Signature& right) {
  double sum = 0;
  for (const auto& [trait, weight] : left.traits) {
    const auto other = right.traits.find(trait);
    if (other != right.traits.end()) sum += weight * other->second;
  }
  return sum;
}

}  // namespace

// The cosine of the angle between the two vectors of weights.
double likeness(const Signature& left, const Signature& right) {
  if (left.key != right.key) return 0;
  if (left.traits.empty() || right.traits.empty()) return left.traits == right.traits ? 1 : 0;
  return product(left, right) / std::sqrt(product(left, left) * product(right, right));
}

std::optional<std::size_t> find_cause(std::span<const Signature> earlier,
                                      const Signature& signature, double least) {
  std::optional<std::size_t> found;
  double best = least;
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    if (const double alike = likeness(earlier[index], signature); alike > best) {
      best = alike;
      found = index;
    }
  }
  return found;
}

std::vector<std::size_t> most_unlike_first(std::span<const Signature> signatures) {
  // Likeness to the nearest that is listed already, and to all, which settles ties.
  std::vector<std::pair<double, double>> closeness(signatures.size());
  for (std::size_t index = 0; index < signatures.size(); ++index) {
    for (const Signature& other : signatures)
      closeness[index].second += likeness(signatures[index], other);
  }
  std::vector<std::size_t> order;
  while (order.size() < signatures.size()) {
    const std::size_t next = std::ranges::min_element(closeness) - closeness.begin();
    order.push_back(next);
    for (std::size_t index = 0; index < signatures.size(); ++index) {
      closeness[index].first =
          std::max(closeness[index].first, likeness(signatures[index], signatures[next]));
    }
    closeness[next].first = HUGE_VAL;
  }
  return order;
}

}  // namespace offtrace::reducers
