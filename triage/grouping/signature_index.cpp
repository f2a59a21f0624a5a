#include "triage/grouping/signature_index.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Weights = std::map<std::string, double>;
using Evidence = std::vector<std::pair<std::string, double>>;

// As in overlap(), a condition counts by its first flip.
Weights weights_of(const std::vector<Flip>& flips) {
  Weights weights;
  for (const Flip& flip : flips) weights.try_emplace(flip.condition, flip.suspicion);
  return weights;
}

// Scales the weights so that the products of two such lists add up to 1 if their cosine is enough.
void add_evidence(const std::string& sort, const Weights& weights, double enough,
                  Evidence& evidence) {
  double square = 0;
  for (const auto& [name, weight] : weights) square += weight * weight;
  if (square == 0) return;
  for (const auto& [name, weight] : weights)
    evidence.emplace_back(sort + name, std::abs(weight) / std::sqrt(square * enough));
}

Evidence evidence_in(const Signature& signature) {
  Evidence evidence;
  add_evidence("flip ", weights_of(signature.flips.found), tuning::kSameFlips, evidence);
  add_evidence("miss ", weights_of(signature.flips.near_misses), tuning::kSameFlips, evidence);
  if (signature.key.empty()) return evidence;
  // Two that have one key and no traits are alike in that.
  add_evidence(signature.key + '\n', signature.traits.empty() ? Weights{{"", 1}} : signature.traits,
               std::min(tuning::kSameTraits, tuning::kSameTraitsForWantOfFlips), evidence);
  return evidence;
}

}  // namespace

void SignatureIndex::add(const Signature& signature) {
  for (auto& [name, weight] : evidence_in(signature))
    holders_[std::move(name)].push_back({size_, weight});
  ++size_;
}

std::vector<std::size_t> SignatureIndex::candidates_for(const Signature& signature) const {
  std::vector<double> sums(size_);
  for (const auto& [name, weight] : evidence_in(signature)) {
    const auto holders = holders_.find(name);
    if (holders == holders_.end()) continue;
    for (const Holder& holder : holders->second) sums[holder.number] += weight * holder.weight;
  }
  constexpr double kRounding = 1e-9;
  std::vector<std::size_t> candidates;
  for (std::size_t number = 0; number < size_; ++number) {
    if (sums[number] >= 1 - kRounding) candidates.push_back(number);
  }
  return candidates;
}

}  // namespace offtrace::triage
