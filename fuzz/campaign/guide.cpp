#include "fuzz/campaign/guide.h"

#include "fuzz/tuning.h"

namespace offtrace::fuzz {
namespace {

bool suits_corpus(const Candidate& candidate, const harness::Judgement& judgement) {
  const harness::Outcome& reference = judgement.reference();
  return judgement.verdict == harness::Verdict::Agree && reference.exit_code == 0 &&
         candidate.subject.script.size() < tuning::kLargestParent &&
         reference.steps < tuning::kMostStepsOfParent && reference.elapsed < tuning::kSlowestParent;
}

}  // namespace

Guide::Guide(const CampaignFolder& folder, const Profile& profile, const CampaignOptions& options)
    : folder_(folder),
      steers_(options.guided),
      coverage_(folder.load_coverage()),
      planner_(profile, options.guided, options.seeds) {
  for (CorpusEntry& entry : folder.load_corpus()) planner_.add_to_corpus({std::move(entry.source)});
}

void Guide::learn(const Candidate& candidate, const harness::Judgement& judgement,
                  const Observed& observed, support::Seconds now) {
  const std::size_t new_features = coverage_.add(observed);
  if (steers_) planner_.reward(candidate, new_features, rarity_.add(observed));
  if (new_features == 0) return;
  last_feature_ = now.count();
  if (steers_ && suits_corpus(candidate, judgement) && planner_.add_to_corpus(candidate.subject))
    folder_.add_to_corpus({candidate.subject.script, observed.features});
}

void Guide::report(Status& status) const {
  status.corpus = planner_.corpus_size();
  status.features = coverage_.features.size();
  status.opcodes = coverage_.opcodes.size();
  status.last_feature = last_feature_;
}

}  // namespace offtrace::fuzz
