// Learns from what programs make the compiler do: keeps the coverage and the corpus, and steers
// the planner by them.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder.h"

namespace offtrace::fuzz {

class Guide {
 public:
  Guide(const CampaignFolder& folder, const Profile& profile, const CampaignOptions& options);

  Plan plan(std::uint64_t seed) { return planner_.plan(seed); }
  // `now` is the time since this run started.
  void learn(const Candidate& candidate, const harness::Judgement& judgement,
             const Observed& observed, support::Seconds now);

  void report(Status& status) const;
  void save() const { folder_.save(coverage_); }

 private:
  const CampaignFolder& folder_;
  bool steers_;
  Coverage coverage_;
  Rarity rarity_;
  Planner planner_;
  std::optional<double> last_feature_;
};

}  // namespace offtrace::fuzz
