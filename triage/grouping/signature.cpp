#include "triage/grouping/signature.h"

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

}  // namespace

// Each is the cosine of the angle between two vectors of weights, as a multiple of what is enough.
std::optional<double> likeness(const Signature& one, const Signature& other) {
  const auto [mine, theirs] = std::tie(one.flips, other.flips);
  if (!mine.found.empty() && !theirs.found.empty())
    return overlap(mine.found, theirs.found) / tuning::kSameFlips;
  if (one.key.empty() || one.key != other.key) return std::nullopt;
  if (one.traits.empty() || other.traits.empty()) return one.traits == other.traits ? 1 : 0;
  if (one.flips.code_id != other.flips.code_id)
    return one.traits == other.traits && one.summary == other.summary ? 1 : 0;
  if (!mine.near_misses.empty() && !theirs.near_misses.empty())
    return overlap(mine.near_misses, theirs.near_misses) / tuning::kSameFlips;
  return product(one, other) / std::sqrt(product(one, one) * product(other, other)) /
         (one.flips.code_id.empty() ? tuning::kSameTraits : tuning::kSameTraitsForWantOfFlips);
}

}  // namespace offtrace::triage
