#include "fuzz/campaign/planner.h"

#include <array>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/sweep.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/scatter.h"
#include "fuzz/tuning.h"

namespace offtrace::fuzz {
namespace {

triage::Origin origin_of(const Plan& plan, Source source) {
  constexpr std::array kNames = {"generator", "sweep", "seed", "mutator", "corpus"};
  return {plan.is_probed ? "probe" : kNames[static_cast<std::size_t>(source)], plan.seed,
          source >= Source::Seed ? plan.parent->name : ""};
}

std::shared_ptr<const NamedProgram> as_parent(harness::Subject subject) {
  return std::make_shared<NamedProgram>(NamedProgram{.subject = std::move(subject)});
}

std::optional<syntax::Node> derive(const Plan& plan) {
  try {
    support::Random random(plan.seed);
    const bool is_seed = plan.source == Source::Seed;
    syntax::Node tree = syntax::parse(plan.parent->subject.script);
    const syntax::Node donor = syntax::parse(plan.donor->subject.script);
    if (is_seed && random.percent(tuning::kChanceToFuseSeed)) fuse(tree, donor, random.next());
    if (is_seed && !make_hot(tree, random.next())) return std::nullopt;
    if (!is_seed || random.percent(tuning::kChanceToMutateSeed))
      mutate(tree, donor, plan.profile, random.next());
    if (plan.profile.php_version == kEngine && is_seed)
      tree.text = generate_settings(random.next());
    return tree;
  } catch (const syntax::SyntaxError&) {
    return std::nullopt;
  }
}

harness::Subject subject_of(const syntax::Node& tree, const Plan& plan) {
  support::Random random(support::derive_seed(plan.seed, 1));
  if (plan.profile.php_version == kEngine || !random.percent(tuning::kChanceToScatter))
    return {syntax::print(tree)};
  return scatter(tree, plan.profile, random);
}

Candidate batch_for(const Plan& plan) {
  Candidate batch = {.origin = origin_of(plan, plan.source), .source = plan.source};
  for (std::uint64_t index = 0; index < plan.programs; ++index) {
    batch.functions.push_back(swept_function(plan.operators, plan.first_number + index,
                                             support::derive_seed(plan.seed, index)));
  }
  batch.subject = {batch_of(batch.functions)};
  return batch;
}

// One turn in each round is a batch, and not always the same one, or one shard would get them all.
// Three series take turns, each from a place that the seed gives: expressions of two operators, of
// three, and of three that are probed.
bool plan_batch(const Turn& turn, Plan& plan) {
  const std::uint64_t round = turn.position / tuning::kTurnsPerBatch;
  if (round == 0 || support::derive_seed(turn.campaign, round) % tuning::kTurnsPerBatch !=
                        turn.position % tuning::kTurnsPerBatch)
    return false;
  plan.source = Source::Sweep;
  const std::uint64_t series = round % 3;
  plan.operators = series == 0 ? 2 : 3;
  plan.is_probed = series == 2;
  plan.programs = tuning::kFunctionsInBatch;
  plan.first_number =
      support::derive_seed(~turn.campaign, series) % count_expressions(plan.operators) +
      round / 3 * tuning::kFunctionsInBatch;
  return true;
}

}  // namespace

Candidate carry_out(const Plan& plan) {
  if (plan.source == Source::Sweep) return batch_for(plan);
  if (plan.source == Source::Corpus)
    return {plan.parent->subject, origin_of(plan, plan.source), plan.source};
  if (const std::optional<syntax::Node> tree = plan.parent ? derive(plan) : std::nullopt) {
    const harness::Subject& parent = plan.parent->subject;
    return {parent.is_lone_script() && parent.ini.empty()
                ? subject_of(*tree, plan)
                : parent.with_script(syntax::print(*tree)),
            origin_of(plan, plan.source), plan.source};
  }
  Program fresh =
      generate(plan.seed, plan.model ? leaning_toward(*plan.model, plan.profile) : plan.profile);
  if (plan.donor && !plan.parent) {
    support::Random random(plan.seed);
    splice_statement({fresh.tree, syntax::parse(plan.donor->subject.script), random, plan.profile});
  }
  return {plan.is_probed ? harness::Subject() : subject_of(fresh.tree, plan),
          origin_of(plan, Source::Generator), Source::Generator, std::move(fresh)};
}

Planner::Planner(Profile profile, const std::vector<NamedProgram>& seeds,
                 const std::vector<NamedProgram>& donors)
    : profile_(std::move(profile)) {
  for (const NamedProgram& seed : seeds) seeds_.push_back(std::make_shared<NamedProgram>(seed));
  donors_ = seeds_;
  for (const NamedProgram& donor : donors) donors_.push_back(std::make_shared<NamedProgram>(donor));
}

Plan Planner::plan(const Turn& turn) {
  Plan plan = {.seed = turn.seed, .profile = profile_};
  support::Random random(~turn.seed);
  const bool is_php = profile_.php_version != kEngine;
  if (is_php && plan_batch(turn, plan)) return plan;
  if (!owed_.empty() && random.percent(tuning::kChanceOfOwedProgram)) {
    plan.source = Source::Corpus;
    plan.parent = owed_.front();
    owed_.pop_front();
  } else if (!seeds_.empty() &&
             random.percent(next_seed_ < seeds_.size() ? tuning::kChanceOfOwedProgram
                                                       : tuning::kChanceOfUsersProgram)) {
    plan.source = Source::Seed;
    plan.parent = seeds_[next_seed_++ % seeds_.size()];
  } else if (!parents_.empty() && random.percent(tuning::kChanceOfUsersProgram)) {
    plan.source = Source::Mutator;
    plan.parent = random.pick(parents_);
  } else if (is_php && random.percent(tuning::kChanceOfProbing)) {
    plan.is_probed = true;
    // PHP infers nothing in a function with a `try`, and next to nothing at the top level.
    for (const Feature opaque : {Feature::Exceptions, Feature::Juggling, Feature::TopLevel})
      plan.profile.chances[static_cast<std::size_t>(opaque)] = 0;
  } else if (donors_.size() > seeds_.size() && random.percent(tuning::kChanceOfUsersProgram)) {
    // A library has nothing to run, so its statements go into generated programs.
    plan.donor = random.pick(donors_);
  }
  if (plan.parent) plan.donor = donors_.empty() ? plan.parent : random.pick(donors_);
  return plan;
}

void Planner::add_parent(harness::Subject subject) {
  parents_.push_back(as_parent(std::move(subject)));
}

void Planner::try_again(harness::Subject subject) {
  owed_.push_back(as_parent(std::move(subject)));
}

}  // namespace offtrace::fuzz
