#include "fuzz/campaign/guide.h"

#include <algorithm>
#include <iterator>

#include "fuzz/target_programs.h"
#include "fuzz/tuning.h"
#include "support/hash.h"
#include "support/random.h"

namespace offtrace::fuzz {
namespace {

bool suits_corpus(const harness::Subject& subject, const harness::Judgement& judgement) {
  const harness::Outcome& reference = judgement.reference();
  return judgement.verdict == harness::Verdict::Agree && reference.exit_code == 0 &&
         subject.files.empty() && subject.requests == 1 &&
         reference.elapsed < tuning::kSlowestInCorpus;
}

}  // namespace

Guide::Guide(const CampaignFolder& folder, harness::Target& target, Aim aim,
             const CampaignOptions& options)
    : folder_(folder),
      has_corpus_(options.guided),
      has_cheap_features_(target.info().reports_features),
      coverage_(folder.load_coverage()),
      blocks_(BlockCoverage::of(target)),
      models_(std::move(aim)),
      planner_(profile_for(target.info()), options.seeds, options.donors) {
  if (!blocks_.code_id.empty()) blocks_.join(folder.load_blocks());
  list_wanted_blocks();
  load_corpus();
}

// On a new build the corpus gets back in seconds what took hours to reach.
void Guide::load_corpus() {
  const bool is_new_build = !blocks_.code_id.empty() && blocks_.count_reached() == 0;
  for (const CorpusEntry& entry : folder_.load_corpus()) {
    ++corpus_size_;
    if (has_corpus_ && is_new_build) planner_.try_again({entry.source});
    if (has_corpus_ && entry.features.empty()) planner_.add_parent({entry.source});
  }
}

void Guide::list_wanted_blocks() {
  auto wanted = std::make_shared<harness::Blocks>();
  std::ranges::set_union(blocks_.dark(), models_.watched(), std::back_inserter(*wanted));
  wanted_ = std::move(wanted);
}

// Every other program has varied settings, which last for a spell of programs. Some settings have a
// bug that nearly any program meets, and their spell is cut short.
Trial Guide::next_trial(const Turn& turn) {
  Trial trial = {.plan = planner_.plan(turn), .blocks = wanted_};
  support::Random random(support::scramble(turn.seed));
  if (trial.plan.source == Source::Generator && !trial.plan.is_probed &&
      random.percent(tuning::kChanceOfSibling))
    trial.plan.model = models_.draw(random);
  const std::uint64_t spell = turn.number / tuning::kTrialsPerVariation;
  if (std::exchange(spell_, spell) < spell) hits_in_spell_ = 0;
  if (turn.number % 2 == 1 && hits_in_spell_ < tuning::kMostHitsInSpell) {
    trial.variation = support::derive_seed(turn.stream, spell);
    trial.looks_for_leaks = spell % 2 == 0;
  }
  // On real PHP feedback takes a server of its own, and so does each variation.
  trial.wants_feedback = has_cheap_features_ || models_.watches_opcodes() ||
                         (!trial.variation && random.percent(tuning::kChanceOfFeedback));
  return trial;
}

void Guide::learn(const Trial& trial, const Candidate& candidate,
                  const harness::Judgement& judgement, const Observed& observed,
                  support::Seconds now) {
  if (trial.variation && judgement.diverges() && !blocks_.code_id.empty()) ++hits_in_spell_;
  const std::size_t new_features = coverage_.add(observed);
  const harness::Blocks firsts = blocks_.add(observed.blocks);
  const std::size_t watched = models_.watched().size();
  if (candidate.fresh) models_.note(observed, *candidate.fresh);
  if (!firsts.empty() || models_.watched().size() != watched) list_wanted_blocks();
  if (new_features + firsts.size() == 0) return;
  last_feature_ = now.count();

  if (!has_corpus_ || !suits_corpus(candidate.subject, judgement)) return;
  // Features have no end, so where there are blocks, only those earn a program its place.
  const bool has_earned =
      blocks_.code_id.empty() ? corpus_size_ < tuning::kLargestCorpus : !firsts.empty();
  for (const harness::Block block : firsts) blocks_.in_corpus[block] = true;
  if (has_earned && candidate.source != Source::Corpus) keep(candidate, observed, firsts);
}

// What it has shown tells `merge` which programs the corpus can do without.
void Guide::keep(const Candidate& candidate, const Observed& observed,
                 const harness::Blocks& firsts) {
  CorpusEntry entry = {candidate.subject.script, observed.features};
  const std::uint64_t build = support::stable_hash(blocks_.code_id);
  for (const harness::Block block : firsts)
    entry.features.push_back(static_cast<std::uint32_t>(support::derive_seed(build, block)));
  folder_.add_to_corpus(entry);
  ++corpus_size_;
}

void Guide::report(Status& status) const {
  status.corpus = corpus_size_;
  status.features = coverage_.features.size();
  status.opcodes = coverage_.opcodes.size();
  status.blocks = blocks_.reached.size();
  status.reached = blocks_.count_reached();
  status.last_feature = last_feature_;
}

void Guide::save() const {
  folder_.save(coverage_);
  folder_.save(blocks_);
}

}  // namespace offtrace::fuzz
