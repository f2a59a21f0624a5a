#include "triage/causes/causes.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "triage/tuning.h"

namespace offtrace::triage {

std::size_t Causes::add(Witness witness, std::optional<std::size_t> filed_with) {
  if (filed_with) filed_.emplace_back(*filed_with, witnesses_.size());
  witnesses_.push_back(std::move(witness));
  return witnesses_.size() - 1;
}

// The user's word comes first, then what is on file, and then the closest likenesses.
void Causes::regroup() {
  causes_.clear();
  members_.clear();
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    causes_.push_back(index);
    members_.push_back({index});
  }
  const std::vector<Pair> apart = pairs_named(lessons_.different);
  const auto join = [&](const Pair& pair) {
    const auto causes_of = [&](const Pair& each) {
      return std::minmax({causes_[each.first], causes_[each.second]});
    };
    const auto [kept, gone] = causes_of(pair);
    if (kept == gone || std::ranges::count(apart, causes_of(pair), causes_of) > 0) return;
    for (const std::size_t member : std::exchange(members_[gone], {})) {
      causes_[member] = kept;
      members_[kept].push_back(member);
    }
    std::ranges::sort(members_[kept]);
  };
  std::ranges::for_each(pairs_named(lessons_.same), join);
  std::ranges::for_each(filed_, join);
  for (const Pair& pair : pairs_alike()) {
    const auto [one, other] = std::pair(causes_[pair.first], causes_[pair.second]);
    if (one != other && are_kin(one, other)) join(pair);
  }
}

std::vector<Causes::Pair> Causes::pairs_named(const Lessons::Pairs& ids) const {
  std::map<std::string_view, std::vector<std::size_t>> named;
  for (std::size_t index = 0; index < witnesses_.size(); ++index)
    named[witnesses_[index].id].push_back(index);
  std::vector<Pair> pairs;
  for (const auto& [one, other] : ids) {
    for (const std::size_t first : named[one]) {
      for (const std::size_t second : named[other]) pairs.emplace_back(first, second);
    }
  }
  return pairs;
}

// The closest first. Ids settle a tie, so the order in which witnesses came does not.
std::vector<Causes::Pair> Causes::pairs_alike() const {
  using Ids = std::pair<std::string_view, std::string_view>;
  std::vector<std::tuple<double, Ids, Pair>> ranked;
  for (std::size_t second = 0; second < witnesses_.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const Witness& one = witnesses_[first];
      const Witness& other = witnesses_[second];
      if (one.is_absent || other.is_absent || causes_[first] == causes_[second]) continue;
      const double alike = likeness(one.signature, other.signature);
      if (alike >= 1)
        ranked.emplace_back(-alike, std::minmax(one.id, other.id), Pair(first, second));
    }
  }
  std::ranges::sort(ranked);
  std::vector<Pair> pairs;
  pairs.reserve(ranked.size());
  for (const auto& each : ranked) pairs.push_back(std::get<Pair>(each));
  return pairs;
}

double Causes::kinship(const Signature& signature, std::size_t cause) const {
  double sum = 0;
  int count = 0;
  for (const std::size_t member : members_[cause]) {
    const Witness& witness = witnesses_[member];
    if (witness.is_absent || witness.signature.of_crash != signature.of_crash) continue;
    sum += likeness(signature, witness.signature);
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

// One close pair is not enough, or a program with two bugs would join their causes.
bool Causes::are_kin(std::size_t one, std::size_t other) const {
  double sum = 0;
  int count = 0;
  for (const std::size_t member : members_[one]) {
    if (witnesses_[member].is_absent) continue;
    sum += kinship(witnesses_[member].signature, other);
    ++count;
  }
  return sum >= tuning::kLeastKinship * count;
}

std::optional<std::size_t> Causes::match(const Signature& signature) const {
  std::optional<std::size_t> best;
  double closest = 0;
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    if (witnesses_[index].is_absent) continue;
    const double alike = likeness(signature, witnesses_[index].signature);
    if (alike < 1 || alike <= closest || kinship(signature, causes_[index]) < tuning::kLeastKinship)
      continue;
    best = causes_[index];
    closest = alike;
  }
  return best;
}

harness::Edges Causes::fix_of(std::size_t cause, const std::string& code_id) const {
  std::vector<const Cures*> own;
  std::vector<const Cures*> others;
  const bool of_crash = witnesses_[cause].signature.of_crash;
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    const Signature& signature = witnesses_[index].signature;
    if (signature.cures.code_id == code_id && signature.of_crash == of_crash)
      (causes_[index] == cause ? own : others).push_back(&signature.cures);
  }
  return find_fix(own, others);
}

}  // namespace offtrace::triage
