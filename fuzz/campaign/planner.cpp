#include "fuzz/campaign/planner.h"

#include <algorithm>
#include <cmath>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutator.h"

namespace offtrace::fuzz {
namespace {

constexpr std::array<const char*, 3> kSourceNames = {"generator", "mutator", "seed"};

// Mutants of a handful of programs would be much alike.
constexpr std::size_t kLeastCorpus = 50;
// No source that has something to offer is starved.
constexpr std::array<double, 3> kLeastSourceShares = {0.25, 0.05, 0.25};

std::optional<syntax::Node> derive(const Plan& plan) {
  try {
    support::Random random(plan.seed);
    syntax::Node tree = syntax::parse(plan.parent->program.source);
    if (plan.source == Source::Seed && !make_hot(tree, random.next())) return std::nullopt;
    if (plan.source == Source::Mutator || random.percent(30)) {
      // Parsing a donor takes as long as all the rest.
      const syntax::Node donor =
          random.percent(40) ? syntax::parse(plan.donor->program.source) : tree;
      mutate(tree, donor, random.next());
    }
    if (plan.profile.php_version == kEngine && plan.source == Source::Seed)
      tree.text = generate_settings(random.next());
    return tree;
  } catch (const syntax::SyntaxError&) {
    return std::nullopt;
  }
}

}  // namespace

Candidate carry_out(const Plan& plan) {
  if (plan.parent) {
    if (const std::optional<syntax::Node> tree = derive(plan)) {
      return {.program = {syntax::print(*tree), plan.parent->program.ini},
              .origin = {kSourceNames[static_cast<std::size_t>(plan.source)], plan.seed,
                         plan.parent->name},
              .source = plan.source};
    }
  }
  const Program fresh = generate(plan.seed, plan.profile);
  return {.program = {syntax::print(fresh.tree)},
          .origin = {kSourceNames[0], plan.seed},
          .features = fresh.features};
}

void Yield::add(double gain) {
  constexpr double kKept = 1 - 1.0 / 2000;
  gains_ = std::max(gains_ * kKept + gain, 0.0);
  tries_ = tries_ * kKept + 1;
}

double Usual::compare(double value) {
  mean_ += (value - mean_) / 30;
  return value == 0 ? 0 : value / mean_;
}

Planner::Planner(const Profile& profile, bool guided, const std::vector<NamedProgram>& seeds)
    : profile_(profile), guided_(guided) {
  for (const NamedProgram& seed : seeds) seeds_.push_back(std::make_shared<NamedProgram>(seed));
}

Source Planner::draw_source(std::uint64_t seed) const {
  support::Random random(~seed);
  // Every seed is tried early on, whatever the others yield.
  if (next_seed_ < seeds_.size() && random.percent(80)) return Source::Seed;
  const std::array<bool, 3> ready = {true, guided_ && corpus_.size() >= kLeastCorpus,
                                     !seeds_.empty()};
  // The best source gets most of the tries, and not just its share.
  const auto merit = [&](std::size_t source) {
    return ready[source] ? std::pow(by_source_[source].rate(), 3) : 0;
  };
  const double total = merit(0) + merit(1) + merit(2);
  std::array<int, 3> weights{};
  for (std::size_t source = 0; source < ready.size(); ++source) {
    if (ready[source])
      weights[source] =
          static_cast<int>(1000 * std::max(merit(source) / total, kLeastSourceShares[source]));
  }
  return static_cast<Source>(random.weighted(weights));
}

// Multiplies the odds of each feature by the cube of how much better programs with it have done
// than those without. The bounds keep programs small, and every feature alive.
Profile Planner::steered_profile() const {
  Profile steered = profile_;
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    int& chance = steered.chances[feature];
    if (chance == 0 || chance == 100) continue;
    const double ratio = with_feature_[feature].rate() / without_feature_[feature].rate();
    const double advantage = std::clamp(ratio * ratio * ratio, 0.5, 8.0);
    chance = static_cast<int>(100 * chance * advantage / (chance * advantage + 100 - chance));
  }
  return steered;
}

Plan Planner::plan(std::uint64_t seed) {
  Plan plan = {
      .source = draw_source(seed), .seed = seed, .profile = guided_ ? steered_profile() : profile_};
  support::Random random(support::scramble(seed));
  if (plan.source == Source::Seed) {
    plan.parent = seeds_[next_seed_++ % seeds_.size()];
    plan.donor = random.pick(seeds_);
  } else if (plan.source == Source::Mutator) {
    // Later entries showed what thousands of others did not.
    const std::size_t recent = std::max(corpus_.size() / 5, std::size_t{1});
    plan.parent =
        corpus_[corpus_.size() - 1 - random.below(random.percent(60) ? recent : corpus_.size())];
    plan.donor = random.pick(corpus_);
  }
  return plan;
}

void Planner::reward(const Candidate& candidate, double gain) {
  reward_source(candidate, gain);
  reward_features(candidate, gain);
}

// A mutant has its parent's rare features, so only what is new can speak for a source.
void Planner::reward_coverage(const Candidate& candidate, std::size_t new_features, double rarity) {
  reward_source(candidate, usual_novelty_.compare(static_cast<double>(new_features)));
  if (candidate.source == Source::Generator)
    reward_features(candidate, usual_rarity_.compare(rarity));
}

void Planner::reward_source(const Candidate& candidate, double gain) {
  if (guided_) by_source_[static_cast<std::size_t>(candidate.source)].add(gain);
}

void Planner::reward_features(const Candidate& candidate, double gain) {
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    if (!candidate.features[static_cast<std::size_t>(kFeatures[feature].parent)]) continue;
    (candidate.features[feature] ? with_feature_ : without_feature_)[feature].add(gain);
  }
}

bool Planner::add_to_corpus(diff::Program program) {
  const bool has_room = corpus_.size() < kLargestCorpus;
  if (!has_room) corpus_.erase(corpus_.begin());
  corpus_.push_back(std::make_shared<NamedProgram>(NamedProgram{.program = std::move(program)}));
  return has_room;
}

}  // namespace offtrace::fuzz
