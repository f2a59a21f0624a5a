#include "triage/grouping/causes.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace offtrace::triage {
namespace {

bool have_a_flip_in_common(std::span<const Fingerprint> one, std::span<const Fingerprint> other) {
  return std::ranges::any_of(one, [&](const Fingerprint& mine) {
    return std::ranges::any_of(
        other, [&](const Fingerprint& theirs) { return overlap(mine, theirs) > 0; });
  });
}

}  // namespace

std::size_t Causes::add(Witness witness, std::optional<std::size_t> filed_with) {
  if (filed_with) filed_.emplace_back(*filed_with, witnesses_.size());
  witnesses_.push_back(std::move(witness));
  return witnesses_.size() - 1;
}

void Causes::replace(std::size_t index, Witness witness) {
  if (witness.signature != witnesses_[index].signature) {
    index_ = {};
    candidates_.clear();
  }
  witnesses_[index] = std::move(witness);
}

void Causes::update_index() {
  for (std::size_t next = index_.size(); next < witnesses_.size(); ++next) {
    const Signature& signature = witnesses_[next].signature;
    for (const std::size_t earlier : index_.candidates_for(signature))
      candidates_.emplace_back(earlier, next);
    index_.add(signature);
  }
}

void Causes::regroup() {
  update_index();
  causes_.clear();
  groups_.clear();
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    causes_.push_back(index);
    groups_.push_back({{index}});
  }
  const std::vector<Pair> apart = pairs_named(lessons_.different);
  const auto causes_of = [&](const Pair& pair) -> Pair {
    return std::minmax(causes_[pair.first], causes_[pair.second]);
  };
  const auto join = [&](const Pair& pair) {
    const auto [kept, gone] = causes_of(pair);
    if (kept == gone || std::ranges::count(apart, causes_of(pair), causes_of) > 0) return;
    for (const std::size_t member : std::exchange(groups_[gone], {}).members) {
      causes_[member] = kept;
      groups_[kept].members.push_back(member);
    }
  };
  std::ranges::for_each(pairs_named(lessons_.same), join);
  std::ranges::for_each(filed_, join);
  for (Group& group : groups_) take_stock(group);
  for (const Pair& pair : pairs_alike()) {
    const auto [one, other] = causes_of(pair);
    if (one == other || closeness(groups_[one], groups_[other]) == 0) continue;
    join(pair);
    take_stock(groups_[one]);
  }
}

void Causes::take_stock(Group& group) const {
  std::ranges::sort(group.members);
  group.signatures.clear();
  std::vector<Fingerprint> programs;
  for (const std::size_t member : group.members) {
    if (witnesses_[member].is_absent) continue;
    group.signatures.push_back(&witnesses_[member].signature);
    programs.push_back(witnesses_[member].signature.flips.best());
  }
  group.fingerprints = cover(std::move(programs));
}

double Causes::closeness(const Group& one, const Group& other) {
  if (one.signatures.empty() || other.signatures.empty() ||
      one.signatures.front()->of_line != other.signatures.front()->of_line)
    return 0;
  const bool by_flips = !one.fingerprints.empty() && !other.fingerprints.empty();
  if (by_flips && !have_a_flip_in_common(one.fingerprints, other.fingerprints)) return 0;
  double sum = 0;
  int count = 0;
  for (const Signature* mine : one.signatures) {
    for (const Signature* theirs : other.signatures) {
      const std::optional<double> alike = likeness(*mine, *theirs);
      sum += alike.value_or(0);
      count += alike ? 1 : 0;
    }
  }
  return count > 0 && sum >= count ? sum / count : 0;
}

std::vector<Causes::Pair> Causes::pairs_named(const Lessons::Pairs& ids) const {
  if (ids.empty()) return {};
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
  // Two causes are alike on average only if some two of their witnesses are.
  std::set<Pair> candidates;
  for (const auto& [one, other] : candidates_) {
    if (causes_[one] != causes_[other])
      candidates.insert(std::minmax(causes_[one], causes_[other]));
  }
  std::vector<std::tuple<double, Ids, Pair>> ranked;
  for (const auto& [first, second] : candidates) {
    const Witness& one = witnesses_[first];
    const Witness& other = witnesses_[second];
    if (one.introduced_in != other.introduced_in) continue;
    if (const double close = closeness(groups_[first], groups_[second]); close > 0)
      ranked.emplace_back(-close, std::minmax(one.id, other.id), Pair(first, second));
  }
  std::ranges::sort(ranked);
  std::vector<Pair> pairs;
  pairs.reserve(ranked.size());
  for (const auto& each : ranked) pairs.push_back(std::get<Pair>(each));
  return pairs;
}

// What this build has brought may look just like an old bug beside it, and is none.
std::optional<std::size_t> Causes::match(const Witness& witness,
                                         const std::string& build_id) const {
  const Group alone = {{}, cover({witness.signature.flips.best()}), {&witness.signature}};
  std::optional<std::size_t> best;
  double closest = 0;
  std::set<std::size_t> candidates;
  for (const std::size_t each : index_.candidates_for(witness.signature))
    candidates.insert(causes_[each]);
  for (const std::size_t cause : candidates) {
    const double close = closeness(alone, groups_[cause]);
    if (close <= closest ||
        witness.is_introduced_in(build_id) != witnesses_[cause].is_introduced_in(build_id))
      continue;
    best = cause;
    closest = close;
  }
  return best;
}

}  // namespace offtrace::triage
