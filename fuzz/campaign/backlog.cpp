#include "fuzz/campaign/backlog.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fuzz/tuning.h"

namespace offtrace::fuzz {

// A hang is slow to reduce, and often just a wrong value that reached a loop's condition.
bool Backlog::is_urgent(const Group& group) const {
  return records_.empty() || (!records_.contains(group) && !group.is_explained &&
                              group.symptom.kind != harness::Kind::Hang);
}

Blame& Backlog::blame_for(const Group& group) {
  const auto [found, is_new] = blames_.try_emplace(group);
  if (is_new) {
    for (const triage::Fingerprint& reduced : known_) found->second.add_suspects(reduced);
  }
  return found->second;
}

double Backlog::promise(const Waiting& waiting) const {
  if (is_urgent(waiting.hit.group)) return HUGE_VAL;
  const auto found = records_.find(waiting.hit.group);
  const Record record = found == records_.end() ? Record() : found->second;
  const support::Seconds guess = waiting.hit.group.symptom.kind == harness::Kind::Hang
                                     ? tuning::kGuessForHang
                                     : tuning::kGuessForReduction;
  const double findings_per_second = (record.were_new + 0.5) / (record.spent + guess).count();
  return findings_per_second * waiting.chance_of_new_bug *
         (waiting.hit.group.is_explained ? tuning::kChanceThoughExplained : 1);
}

std::optional<Hit> Backlog::add(Hit hit) {
  has_urgent_ = has_urgent_ || is_urgent(hit.group);
  Blame& blame = blame_for(hit.group);
  blame.add_hit(hit.fingerprint);
  const double chance = blame.chance_of_new_bug(hit.fingerprint);
  waiting_.push_back({std::move(hit), chance});
  if (waiting_.size() <= tuning::kMostWaitingHits) return std::nullopt;
  const auto worst =
      std::ranges::min_element(waiting_, {}, [this](const Waiting& each) { return promise(each); });
  Hit dropped = std::move(worst->hit);
  waiting_.erase(worst);
  return dropped;
}

std::optional<Hit> Backlog::take(support::Seconds worked) {
  earned_ += (worked - std::exchange(worked_, worked)) *
             (tuning::kLeastShareForReducing +
              (tuning::kMostShareForReducing - tuning::kLeastShareForReducing) * novelty_);
  if (waiting_.empty() || (spent_ > earned_ && !has_urgent_)) return std::nullopt;

  const auto best =
      std::ranges::max_element(waiting_, {}, [this](const Waiting& each) { return promise(each); });
  Hit hit = std::move(best->hit);
  waiting_.erase(best);
  records_.try_emplace(hit.group);
  has_urgent_ = std::ranges::any_of(
      waiting_, [this](const Waiting& each) { return is_urgent(each.hit.group); });
  return hit;
}

void Backlog::settle(const Group& group, bool was_new, support::Seconds spent) {
  records_[group].were_new += was_new ? 1 : 0;
  novelty_ += tuning::kWeightOfLastReduction * ((was_new ? 1 : 0) - novelty_);
  spend(group, spent);
}

void Backlog::spend(const Group& group, support::Seconds spent) {
  records_[group].spent += spent;
  spent_ += spent;
}

void Backlog::learn(const Group& group, const triage::Fingerprint& reduced) {
  Blame& blame = blame_for(group);
  blame.add_suspects(reduced);
  blame.weigh(census_);
  for (Waiting& each : waiting_)
    each.chance_of_new_bug = blame_for(each.hit.group).chance_of_new_bug(each.hit.fingerprint);
}

}  // namespace offtrace::fuzz
