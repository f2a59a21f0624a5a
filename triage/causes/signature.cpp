#include "triage/causes/signature.h"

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

// On the scale of kSameCause.
double likeness_with_cures(const Signature& left, const Signature& right, const CureScale& scale) {
  const Cures& earlier = left.cures;
  const Cures& cures = right.cures;
  // A crash has to be reported in private, so it must not be filed under a wrong result.
  if (cures.of_crash && !earlier.of_crash) return 0;
  const double by_cures = scale.likeness(earlier, cures);
  const double by_traits = likeness_of_traits(left, right);
  const double alike =
      std::min(tuning::kWorthOfCures * by_cures + tuning::kWorthOfTraits * by_traits, 1.0);
  const bool are_few = std::max(earlier.shares.size(), cures.shares.size()) <= tuning::kFewCures;
  return are_few ? std::max(alike, by_traits) : alike;
}

}  // namespace

CureScale scale_for(std::span<const Signature> signatures, const std::string& code_id) {
  CureScale scale;
  for (const Signature& each : signatures) {
    if (each.cures.code_id == code_id) scale.add(each.cures);
  }
  return scale;
}

std::vector<double> likenesses(std::span<const Signature> earlier, const Signature& signature) {
  const CureScale scale = scale_for(earlier, signature.cures.code_id);
  std::vector<double> alike;
  for (const Signature& each : earlier) {
    alike.push_back(each.cures.can_compare_with(signature.cures)
                        ? likeness_with_cures(each, signature, scale)
                        : likeness_of_traits(each, signature));
  }
  return alike;
}

std::optional<std::size_t> find_cause(std::span<const Signature> earlier,
                                      const Signature& signature) {
  const std::vector<double> alike = likenesses(earlier, signature);
  const auto best = std::ranges::max_element(alike);
  if (best == alike.end() || *best <= tuning::kSameCause) return std::nullopt;
  return best - alike.begin();
}

std::vector<std::size_t> most_unlike_first(std::span<const Signature> signatures) {
  // Likeness to the nearest that is listed already, and to all, which settles ties.
  std::vector<std::pair<double, double>> closeness(signatures.size());
  std::vector<std::vector<double>> alike;
  for (std::size_t index = 0; index < signatures.size(); ++index) {
    alike.push_back(likenesses(signatures, signatures[index]));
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
