#include "fuzz/campaign/schedule.h"

#include "fuzz/tuning.h"
#include "support/interrupt.h"

namespace offtrace::fuzz {

Schedule::Schedule(const CampaignFolder& folder, const harness::TargetInfo& target,
                   const CampaignOptions& options)
    : options_(options) {
  for (const std::filesystem::path& file : folder.hits().list(triage::HitStore::Place::Waiting)) {
    folder.salvage().read(file, [&] {
      const triage::StoredHit hit = triage::StoredHit::load(file);
      hit.can_be_confirmed_on(target) ? queue(file) : leave_for(hit.found_on());
    });
  }
}

Task Schedule::next_task(support::Seconds now) {
  if (should_abandon(now) || support::interrupted()) return NothingMore();
  if (options_.reduces && !waiting_.empty()) {
    WaitingHit next = {std::move(waiting_.front())};
    waiting_.pop_front();
    ++reducing_;
    return next;
  }
  if ((options_.time && now >= *options_.time) || (options_.runs && programs_ >= *options_.runs))
    return NothingMore();
  ++programs_;
  return NewProgram();
}

bool Schedule::should_abandon(support::Seconds now) const {
  return stopped_ || has_enough_findings() ||
         (options_.time && now >= *options_.time + tuning::kTimeToFinishHits);
}

void Schedule::count_new_finding(support::Seconds now) {
  ++new_findings_;
  last_finding_ = now.count();
}

bool Schedule::has_enough_findings() const {
  return options_.stop_after && new_findings_ >= *options_.stop_after;
}

void Schedule::report(Status& status) const {
  for (const auto& [target, hits] : left_for_) status.for_other_targets += hits;
  status.waiting = waiting_.size() + status.for_other_targets;
  status.reducing = reducing_;
  status.findings = findings_;
  status.new_findings = new_findings_;
  status.last_finding = last_finding_;
}

}  // namespace offtrace::fuzz
