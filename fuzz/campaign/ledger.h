// All that a campaign's jobs share. Every method is safe to call from any thread.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <variant>

#include "fuzz/campaign/backlog.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/mask.h"
#include "fuzz/findings/triage.h"

namespace offtrace::fuzz {

// A program to try. `number` counts the plans of this seed and shard.
struct Trial {
  Plan plan;
  std::uint64_t number = 0;
};

// What a job should do next: nothing more, a trial, another look at a hit that an earlier run
// left, or a reduction.
using Task = std::variant<std::monostate, Trial, diff::Program, Hit>;

class Ledger {
 public:
  // Opens or creates the campaign's folder. Throws support::Error.
  Ledger(diff::Target& target, const CampaignOptions& options);

  // Names a stream of random numbers that no other seed or shard has.
  std::uint64_t stream_seed() const { return stream_seed_; }

  const Triage& triage() const { return triage_; }

  Task next_task();
  void record_trial(const Candidate& candidate, const diff::Judgement& judgement);
  void record_sample(const Fingerprint& program);
  void record_hit(Hit hit, bool counted_before);
  void record_refutation();

  diff::Edges mask() const;
  void ban_from_mask(diff::Edge edge);
  // Counts a hit that the mask explains. Returns whether to queue it all the same.
  bool record_explained();

  // Each Hit task ends in one of these four.
  void settle_refuted(const Hit& hit, support::Seconds spent);
  void settle_explained(const Hit& hit, support::Seconds spent);
  void settle_abandoned(Hit hit);
  void settle_reduced(const Hit& hit, Finding finding, support::Seconds spent);
  // Whether a reduction that is under way should be given up.
  bool should_abandon() const;

  void stop();
  void job_ended();
  // Reports the status and saves the totals now and then, until the last job has ended.
  void watch();
  CampaignResult close();

 private:
  void choose_stream();
  bool out_of_time() const;
  bool has_enough_findings() const;
  Status status() const;
  void save(bool everything);

  const CampaignOptions& options_;
  CampaignFolder folder_;
  Stats stats_;
  Counts earlier_;
  Counts earlier_in_stream_;
  Coverage coverage_;
  Rarity rarity_;
  Triage triage_;
  Planner planner_;
  Backlog backlog_;
  Mask mask_;
  std::vector<diff::Program> earlier_hits_;
  std::uint64_t stream_seed_ = 0;

  support::Stopwatch clock_;
  std::uint64_t planned_ = 0;
  std::size_t reducing_ = 0;
  std::size_t new_findings_ = 0;
  std::optional<double> last_finding_;
  std::optional<double> last_feature_;
  unsigned jobs_running_;
  bool stopped_ = false;

  mutable std::mutex mutex_;
  std::condition_variable all_ended_;
};

}  // namespace offtrace::fuzz
