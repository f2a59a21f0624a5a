#include "triage/experiments/neighbourhood.h"

#include <algorithm>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "support/random.h"
#include "triage/experiments/constructs.h"
#include "triage/experiments/variations.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

void note_trial(const Variation& variation, const Variant& trial, std::set<std::string>& constructs,
                Neighbourhood& found) {
  if (trial.is_wrong()) {
    const std::set<std::string> kept = constructs_in(trial.subject.script);
    std::erase_if(constructs, [&](const std::string& each) { return !kept.contains(each); });
  } else if (trial.is_right() && !variation.removes.empty()) {
    found.removals[variation.removes] = variation.weight;
  }
}

// An empty file, if it does not parse.
Node tree_of(const std::string& source) {
  try {
    return syntax::parse(source);
  } catch (const syntax::SyntaxError&) {
    return syntax::parse("");
  }
}

std::vector<Variation> variations_of(const Outline& outline) {
  std::vector<Variation> variations = rewrites_of(outline);
  std::ranges::move(substitutions_of(outline), std::back_inserter(variations));
  return variations;
}

std::string varied(const Node& tree, const Variation& variation) {
  Rewrite rewrite;
  variation.edit(rewrite);
  return syntax::print(rewrite.apply(tree));
}

}  // namespace

std::vector<harness::Subject> right_neighbours(harness::Target& target,
                                               const reducers::Reproducer& reproducer,
                                               const harness::Limits& limits,
                                               const std::function<void()>& on_progress) {
  const Node tree = tree_of(reproducer.subject.script);
  const Outline outline(tree);
  std::vector<Variation> variations = variations_of(outline);
  // In their own order, all would change the first line.
  support::Random(0).shuffle(variations);
  variations.resize(std::min(variations.size(), 4 * tuning::kNeighboursWatched));
  std::vector<harness::Subject> right;
  for (const Variation& variation : variations) {
    on_progress();
    harness::Subject changed = reproducer.subject.with_script(varied(tree, variation));
    const harness::Outcome reference = target.run(changed, {}, {.limits = limits});
    if (reference.end == harness::End::Finished &&
        same_behaviour(reference,
                       target.run(changed, reproducer.configuration, {.limits = limits})))
      right.push_back(std::move(changed));
    if (right.size() == tuning::kNeighboursWatched) break;
  }
  return right;
}

Neighbourhood explore(VariantRunner& runner, harness::Kind kind) {
  const std::string& source = runner.subject().script;
  const Node tree = tree_of(source);
  const Outline outline(tree);
  std::vector<Variation> variations = variations_of(outline);
  variations.resize(std::min(variations.size(), kind == harness::Kind::Hang
                                                    ? tuning::kMostVariationsOfHang
                                                    : tuning::kMostVariations));

  Neighbourhood found;
  std::set<std::string> constructs = constructs_in(source);
  double most_telling = tuning::kBroad;
  for (const Variation& variation : variations) {
    const Variant trial = runner.with_script(varied(tree, variation));

    const bool keeps_meaning = !variation.removes.empty();
    if (keeps_meaning && !trial.same_meaning) continue;
    note_trial(variation, trial, constructs, found);
    // A statement that can be dropped says little by its text.
    const std::string code = variation.topic.substr(0, variation.topic.rfind('`') + 1);
    if (trial.is_right() && variation.weight > most_telling && !code.ends_with(";`")) {
      most_telling = variation.weight;
      found.culprit = code;
    }
    // Another operator may well hide a wrong value that is still there.
    if (keeps_meaning || trial.is_wrong())
      runner.record_variant(variation.topic, variation.change, trial, variation.weight);
  }
  for (const std::string& construct : constructs) {
    if (const double weight = weight_of(construct); weight > 0)
      found.constructs[construct] = weight;
  }
  found.features = runner.suspects();
  return found;
}

}  // namespace offtrace::triage
