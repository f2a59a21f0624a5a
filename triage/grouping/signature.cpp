#include "triage/grouping/signature.h"

#include <algorithm>
#include <cmath>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

double product(const Signature& left, const Signature& right) {
  double sum = 0;
  for (const auto& [trait, weight] : left.traits) {
    const auto other = right.traits.find(trait);
    if (other != right.traits.end()) sum += weight * other->second;
  }
  return sum;
}

// The cosine of the angle between the two vectors of weights.
double likeness_of_traits(const Signature& left, const Signature& right) {
  if (left.key != right.key) return 0;
  if (left.traits.empty() || right.traits.empty()) return left.traits == right.traits ? 1 : 0;
  return product(left, right) / std::sqrt(product(left, left) * product(right, right));
}

// As that of a stored finding which has yet to be diagnosed again.
bool is_blank(const Signature& signature) {
  return signature.key.empty() && signature.traits.empty() && signature.flips.found.empty();
}

}  // namespace

double likeness(const Signature& one, const Signature& other) {
  if (!may_share_cause(one, other) || is_blank(one) || is_blank(other)) return 0;
  if (one.flips.can_compare_with(other.flips))
    return likeness(one.flips, other.flips) / tuning::kSameFlips;
  if (one.flips.code_id != other.flips.code_id)
    return one.key == other.key && one.traits == other.traits && one.summary == other.summary ? 1
                                                                                              : 0;
  return likeness_of_traits(one, other) /
         (one.flips.code_id.empty() ? tuning::kSameTraits : tuning::kSameTraitsForWantOfFlips);
}

std::vector<std::size_t> most_unlike_first(std::span<const Signature> signatures) {
  // Likeness to the nearest that is listed already, and to all, which settles ties.
  std::vector<std::pair<double, double>> closeness(signatures.size());
  std::vector<std::vector<double>> alike;
  for (std::size_t index = 0; index < signatures.size(); ++index) {
    alike.emplace_back();
    for (const Signature& other : signatures)
      alike.back().push_back(likeness(signatures[index], other));
    for (const double each : alike.back()) closeness[index].second += each;
  }
  std::vector<std::size_t> order;
  while (order.size() < signatures.size()) {
    const std::size_t next = std::ranges::min_element(closeness) - closeness.begin();
    order.push_back(next);
    for (std::size_t index = 0; index < signatures.size(); ++index) {
      closeness[index].first = std::max(closeness[index].first, alike[index][next]);
    }
    closeness[next].first = HUGE_VAL;
  }
  return order;
}

}  // namespace offtrace::triage
