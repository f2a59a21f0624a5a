#include "fuzz/campaign/schedule.h"

#include "fuzz/tuning.h"
#include "support/interrupt.h"

namespace offtrace::fuzz {

namespace {

EarlierHit take_last(std::vector<std::filesystem::path>& files) {
  EarlierHit earlier = {std::move(files.back())};
  files.pop_back();
  return earlier;
}

}  // namespace

Schedule::Schedule(const CampaignFolder& folder, const harness::TargetInfo& target,
                   const CampaignOptions& options)
    : folder_(folder),
      options_(options),
      earlier_spares_(folder.hits().list(triage::HitStore::Place::Spare)) {
  // The spares may be many, so each is read only when its turn comes.
  for (const std::filesystem::path& file : folder.hits().list(triage::HitStore::Place::Waiting)) {
    folder.salvage().read(file, [&] {
      const triage::StoredHit hit = triage::StoredHit::load(file);
      hit.can_be_confirmed_on(target) ? earlier_hits_.push_back(file) : leave_for(hit.found_on());
    });
  }
}

Task Schedule::next_task(support::Seconds now) {
  if (stopped_ || has_enough_findings() || support::interrupted()) return NothingMore();
  const bool ending = is_out_of_time(now) || (options_.runs && programs_ >= *options_.runs);
  // Whatever the limits, a run does not end in silence while it holds a hit of a new kind.
  const bool may_reduce =
      !ending || (backlog_.has_urgent() && (!is_out_of_time(now) || new_findings_ == 0));
  if (options_.reduces && may_reduce) {
    if (std::optional<Hit> hit = backlog_.take(now * options_.jobs)) {
      ++reducing_;
      return std::move(*hit);
    }
  }
  if (ending) return NothingMore();
  if (!earlier_hits_.empty()) return take_last(earlier_hits_);
  // They take turns with new programs, which a heap of spares for another build would hold up.
  is_turn_of_spare_ = !is_turn_of_spare_;
  if (is_turn_of_spare_ && options_.reduces && !earlier_spares_.empty() &&
      backlog_.size() < tuning::kMostWaitingHits) {
    return take_last(earlier_spares_);
  }
  ++programs_;
  return NewProgram();
}

void Schedule::queue(Hit hit) {
  const std::optional<Hit> dropped = backlog_.add(std::move(hit));
  if (!dropped) return;
  folder_.hits().make_spare(dropped->filed.file);
  ++new_spares_;
}

bool Schedule::should_abandon(support::Seconds now) const {
  return stopped_ || has_enough_findings() || (is_out_of_time(now) && findings_ > 0);
}

void Schedule::count_new_finding(support::Seconds now) {
  ++findings_;
  ++new_findings_;
  last_finding_ = now.count();
}

bool Schedule::has_enough_findings() const {
  return options_.stop_after && new_findings_ >= *options_.stop_after;
}

void Schedule::report(Status& status) const {
  for (const auto& [target, hits] : left_for_) status.for_other_targets += hits;
  status.waiting = backlog_.size() + earlier_hits_.size() + earlier_spares_.size() + new_spares_ +
                   status.for_other_targets;
  status.reducing = reducing_;
  status.findings = findings_;
  status.new_findings = new_findings_;
  status.last_finding = last_finding_;
}

}  // namespace offtrace::fuzz
