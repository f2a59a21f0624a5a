// What a campaign has counted, in this run and in all, and how far along its seed it has come.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder.h"

namespace offtrace::fuzz {

class Tally {
 public:
  // Throws support::Error if the folder holds a campaign on another family of targets.
  Tally(const CampaignFolder& folder, const harness::TargetInfo& target,
        const CampaignOptions& options);

  Turn next_turn();

  Counts& counts() { return stats_.counts; }
  void count_trial(const Candidate& candidate, const harness::Judgement& judgement);
  void count_triage(support::Seconds taken);
  // The hits of an earlier run stay counted there.
  void refute_hit(bool is_from_this_run);

  // Fills in its part, for a run that has lasted this long.
  void report(Status& status, support::Seconds elapsed) const;
  void save(const Status& status);

 private:
  void choose_stream(const CampaignOptions& options);

  const CampaignFolder& folder_;
  Stats stats_;
  Counts earlier_;
  Counts earlier_in_stream_;
};

}  // namespace offtrace::fuzz
