#include "fuzz/campaign/schedule.h"

#include <algorithm>

#include "fuzz/tuning.h"
#include "support/interrupt.h"

namespace offtrace::fuzz {

Schedule::Schedule(const CampaignFolder& folder, const harness::TargetInfo& target,
                   const CampaignOptions& options)
    : options_(options) {
  for (const std::filesystem::path& file : folder.hits().list(triage::HitStore::Place::Waiting)) {
    folder.salvage().read(file, [&] {
      const triage::StoredHit hit = triage::StoredHit::load(file);
      if (!hit.can_be_confirmed_on(target)) return leave_for(hit.found_on());
      hit.is_lookalike ? queue_lookalike(file, hit.fate) : queue(file);
    });
  }
}

Task Schedule::next_task(support::Seconds now) {
  const bool is_late = should_abandon(now);
  if (support::interrupted() || should_abandon(now, is_late)) return NothingMore();
  const support::Seconds budget = tuning::kShareForPutOffFlips * options_.jobs * now;
  if (options_.reduces && !is_late && may_have_flips_ && !is_seeking_flips_ &&
      spent_on_flips_ + tuning::kTimeToSeekFlips <= budget) {
    is_seeking_flips_ = true;
    may_have_flips_ = false;
    return PutOffFlips();
  }
  if (options_.reduces && !waiting_.empty()) {
    WaitingHit next = {std::move(waiting_.front()), is_late};
    waiting_.pop_front();
    ++reducing_;
    return next;
  }
  if (options_.time && now >= *options_.time) return NothingMore();
  const bool has_run_all = options_.runs && programs_ >= *options_.runs;
  if (has_run_all || spent_on_lookalikes_ < tuning::kShareForLookalikes * options_.jobs * now) {
    if (std::optional<WaitingHit> next = next_lookalike()) return *next;
  }
  if (has_run_all) return NothingMore();
  ++programs_;
  return NewProgram();
}

std::uint64_t Schedule::allow_batch(std::uint64_t programs) {
  if (options_.runs) programs = std::min(programs, 1 + *options_.runs - programs_);
  programs_ += programs - 1;
  return programs;
}

// The cause that has had the fewest turns gains the most from another witness.
std::optional<WaitingHit> Schedule::next_lookalike() {
  Lookalikes* next = nullptr;
  for (auto& [cause, each] : lookalikes_) {
    if (!each.hits.empty() && (next == nullptr || each.turns < next->turns)) next = &each;
  }
  if (next == nullptr || !options_.reduces) return std::nullopt;
  const WaitingHit hit = {.file = next->hits.back(), .is_lookalike = true};
  next->hits.pop_back();
  ++next->turns;
  ++reducing_;
  return hit;
}

void Schedule::queue_lookalike(std::filesystem::path hit, const std::string& cause) {
  lookalikes_[cause].hits.push_back(std::move(hit));
}

void Schedule::end_reduction(const WaitingHit& hit, support::Seconds taken) {
  --reducing_;
  may_have_flips_ = true;
  if (hit.is_lookalike) spent_on_lookalikes_ += taken;
}

void Schedule::end_flips(bool were_any, support::Seconds taken) {
  is_seeking_flips_ = false;
  may_have_flips_ |= were_any;
  spent_on_flips_ += taken;
}

void Schedule::set_step(unsigned job, std::optional<triage::Step> step) {
  steps_.erase(job);
  if (step) steps_[job] = *step;
}

bool Schedule::should_abandon(support::Seconds now, bool is_late) const {
  if (stopped_ || has_enough_findings()) return true;
  return is_late ? !options_.awaits_introduced || has_introduced_
                 : options_.time && now >= *options_.time + tuning::kTimeToFinishHits;
}

void Schedule::count_new_finding(support::Seconds now, bool is_introduced) {
  ++new_findings_;
  has_introduced_ |= is_introduced;
  last_finding_ = now.count();
}

bool Schedule::has_enough_findings() const {
  return options_.stop_after && new_findings_ >= *options_.stop_after;
}

void Schedule::report(Status& status) const {
  for (const auto& [target, hits] : left_for_) status.for_other_targets += hits;
  status.waiting = waiting_.size() + status.for_other_targets;
  for (const auto& [cause, each] : lookalikes_) status.waiting += each.hits.size();
  status.reducing = reducing_;
  for (const auto& [job, step] : steps_) status.steps.push_back(name_of(step));
  status.findings = findings_;
  status.new_findings = new_findings_;
  status.last_finding = last_finding_;
}

}  // namespace offtrace::fuzz
