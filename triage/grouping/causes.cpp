#include "triage/grouping/causes.h"

#include <algorithm>
#include <tuple>

#include "triage/tuning.h"

namespace offtrace::triage {

std::size_t Causes::add(Witness witness, std::optional<std::size_t> filed_with) {
  if (filed_with) filed_.emplace_back(*filed_with, witnesses_.size());
  witnesses_.push_back(std::move(witness));
  return witnesses_.size() - 1;
}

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
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    if (causes_[index] != index) continue;
    const std::string& code_id = witnesses_[members_[index].back()].signature.flips.code_id;
    for (const Fingerprint& fingerprint : find_fingerprints(flips_of(index, code_id))) {
      if (!fingerprint.is_proven) continue;
      for (const std::size_t other : also_matched_by(fingerprint, index, code_id))
        join({index, other});
    }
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
  const double bar = signature.flips.code_id.empty() ? 1 : tuning::kLeastKinshipByFlips;
  return count == 0 ? 0 : sum / count / bar;
}

bool Causes::are_kin(std::size_t one, std::size_t other) const {
  double sum = 0;
  int count = 0;
  for (const std::size_t member : members_[one]) {
    if (witnesses_[member].is_absent) continue;
    sum += kinship(witnesses_[member].signature, other);
    ++count;
  }
  return sum >= count;
}

std::optional<std::size_t> Causes::match(const Signature& signature) const {
  std::optional<std::size_t> best;
  double closest = 0;
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    if (witnesses_[index].is_absent) continue;
    const double alike = likeness(signature, witnesses_[index].signature);
    if (alike < 1 || alike <= closest || kinship(signature, causes_[index]) < 1) continue;
    best = causes_[index];
    closest = alike;
  }
  for (std::size_t cause = 0; !best && cause < witnesses_.size(); ++cause) {
    if (causes_[cause] != cause || !may_share_cause(witnesses_[cause].signature, signature))
      continue;
    for (const Fingerprint& fingerprint : fingerprints_of(cause, signature.flips.code_id)) {
      if (fingerprint.is_proven && fingerprint.matches(signature.flips)) best = cause;
    }
  }
  return best;
}

std::vector<const Flips*> Causes::flips_of(std::size_t cause, const std::string& code_id) const {
  std::vector<const Flips*> all;
  for (const std::size_t member : members_[cause]) {
    const Flips& flips = witnesses_[member].signature.flips;
    if (flips.code_id == code_id && !flips.found.empty()) all.push_back(&flips);
  }
  return all;
}

std::vector<std::size_t> Causes::also_matched_by(const Fingerprint& fingerprint, std::size_t cause,
                                                 const std::string& code_id) const {
  std::vector<std::size_t> shared;
  for (std::size_t other = 0; other < witnesses_.size(); ++other) {
    if (other == cause ||
        !may_share_cause(witnesses_[cause].signature, witnesses_[other].signature))
      continue;
    const std::vector<const Flips*> programs = flips_of(other, code_id);
    if (!programs.empty() && std::ranges::all_of(programs, [&](const Flips* each) {
          return fingerprint.matches(*each);
        }))
      shared.push_back(other);
  }
  return shared;
}

std::vector<Fingerprint> Causes::fingerprints_of(std::size_t cause,
                                                 const std::string& code_id) const {
  std::vector<Fingerprint> fingerprints = find_fingerprints(flips_of(cause, code_id));
  std::erase_if(fingerprints, [&](const Fingerprint& fingerprint) {
    return fingerprint.edges.empty() || !also_matched_by(fingerprint, cause, code_id).empty();
  });
  return fingerprints;
}

}  // namespace offtrace::triage
