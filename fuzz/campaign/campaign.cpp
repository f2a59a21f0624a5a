// Starts a campaign's jobs, and reports and saves while they work.
#include "fuzz/campaign/campaign.h"

#include <fmt/core.h>

#include <condition_variable>

#include "fuzz/campaign/shared.h"
#include "fuzz/tuning.h"
#include "support/disruption.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

class Watch {
 public:
  explicit Watch(Shared& shared) : shared_(shared), jobs_running_(shared.options.jobs) {}

  void until_jobs_end() {
    std::unique_lock lock(shared_.announcing);
    for (int tick = 1; jobs_running_ > 0; ++tick) {
      shared_.options.on_status(shared_.status());
      if (tick % tuning::kStatusesPerSave == 0) save(tick % tuning::kStatusesPerFullSave == 0);
      all_ended_.wait_for(lock, tuning::kStatusInterval, [this] { return jobs_running_ == 0; });
    }
  }

  void job_ended() {
    const std::lock_guard lock(shared_.announcing);
    if (--jobs_running_ == 0) all_ended_.notify_all();
  }

  void save(bool everything) {
    const Status status = shared_.status();
    shared_.tally.lock()->save(status);
    if (everything) shared_.guide.lock()->save();
  }

 private:
  Shared& shared_;
  unsigned jobs_running_;
  std::condition_variable all_ended_;
};

}  // namespace

CampaignResult run_campaign(harness::Target& target, const CampaignOptions& options) {
  if (!target.info().jit_problem.empty()) throw support::Error(target.info().jit_problem);
  Shared shared(target, Aim::at(options.focus, target), options);
  std::vector<triage::StoredFinding> regressions = shared.pipeline.find_regressions();
  if (options.awaits_introduced && shared.pipeline.previous() == nullptr &&
      !shared.pipeline.has_lost_previous())
    options.on_note("this is the folder's first build, so nothing counts as introduced");
  Watch watch(shared);
  watch.save(/*everything=*/false);
  try {
    support::run_jobs(options.jobs + 1, [&](unsigned job) {
      try {
        if (job == 0) return watch.until_jobs_end();
        run_job(job, *target.clone(), shared);
        watch.job_ended();
      } catch (...) {
        shared.schedule.lock()->stop();
        if (job != 0) watch.job_ended();
        throw;
      }
    });
  } catch (const support::Interrupted&) {
    // What was found so far is the result.
  } catch (const support::Disruption&) {
    watch.save(/*everything=*/true);
    throw;
  }
  watch.save(/*everything=*/true);
  const std::map<std::string, std::size_t> left_for = shared.schedule.lock()->left_for();
  for (const auto& [other, hits] : left_for) {
    options.on_note(fmt::format("this run cannot judge {} from {}; left in {}",
                                support::counted(hits, "hit"), other,
                                (options.folder / "hits").string()));
  }
  Status status = shared.status();
  // Ctrl-C may have caught a hit on its way to the schedule.
  status.waiting = shared.folder.hits().count_waiting();
  std::vector<triage::StoredFinding> findings = shared.pipeline.findings();
  sort_by_urgency(findings);
  return {std::move(status), std::move(findings), std::move(regressions),
          shared.pipeline.has_lost_previous()};
}

}  // namespace offtrace::fuzz
