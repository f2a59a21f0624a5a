// Plans each trial, and keeps what the trials have made the compiler do: the coverage, and a corpus
// of the programs that were the first to do something.
#pragma once

#include <memory>
#include <optional>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/models.h"
#include "fuzz/campaign/planner.h"

namespace offtrace::fuzz {

struct Trial {
  Plan plan;
  std::optional<std::uint64_t> variation;         // see TargetProfile::for_trial()
  std::shared_ptr<const harness::Blocks> blocks;  // to watch
  bool wants_feedback = false;
  bool looks_for_leaks = false;
};

class Guide {
 public:
  Guide(const CampaignFolder& folder, harness::Target& target, Aim aim,
        const CampaignOptions& options);

  Trial next_trial(const Turn& turn);
  // `now` is the time since this run started.
  void learn(const Trial& trial, const Candidate& candidate, const harness::Judgement& judgement,
             const Observed& observed, support::Seconds now);

  void report(Status& status) const;
  void save() const;

 private:
  void load_corpus();
  void list_wanted_blocks();
  void keep(const Candidate& candidate, const Observed& observed, const harness::Blocks& firsts);

  const CampaignFolder& folder_;
  bool has_corpus_;
  bool has_cheap_features_;
  Coverage coverage_;
  BlockCoverage blocks_;
  std::shared_ptr<const harness::Blocks> wanted_;  // other jobs may be using an older list
  Models models_;
  Planner planner_;
  std::size_t corpus_size_ = 0;
  std::uint64_t spell_ = 0;
  int hits_in_spell_ = 0;
  std::optional<double> last_feature_;
};

}  // namespace offtrace::fuzz
