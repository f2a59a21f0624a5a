#include "fuzz/campaign/schedule.h"

#include "support/interrupt.h"

namespace offtrace::fuzz {

Schedule::Schedule(const CampaignFolder& folder, const CampaignOptions& options)
    : folder_(folder), options_(options), earlier_hits_(folder.load_hits()) {}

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
  if (!earlier_hits_.empty()) {
    EarlierHit earlier = {std::move(earlier_hits_.back())};
    earlier_hits_.pop_back();
    return earlier;
  }
  ++programs_;
  return NewProgram();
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
  status.waiting = backlog_.size() + earlier_hits_.size();
  status.reducing = reducing_;
  status.findings = findings_;
  status.new_findings = new_findings_;
  status.last_finding = last_finding_;
}

void Schedule::save() const {
  std::vector<harness::Subject> hits = backlog_.programs();
  hits.insert(hits.end(), earlier_hits_.begin(), earlier_hits_.end());
  folder_.replace_hits(hits);
}

}  // namespace offtrace::fuzz
