#include "triage/experiments/neighbourhood.h"

#include <algorithm>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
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

}  // namespace

Neighbourhood explore(VariantRunner& runner, harness::Kind kind) {
  const std::string& source = runner.subject().script;
  Node tree;
  try {
    tree = syntax::parse(source);
  } catch (const syntax::SyntaxError&) {
    return {};
  }
  const Outline outline(tree);
  std::vector<Variation> variations = rewrites_of(outline);
  std::ranges::move(substitutions_of(outline), std::back_inserter(variations));
  variations.resize(std::min(variations.size(), kind == harness::Kind::Hang
                                                    ? tuning::kMostVariationsOfHang
                                                    : tuning::kMostVariations));

  Neighbourhood found;
  std::set<std::string> constructs = constructs_in(source);
  double most_telling = tuning::kBroad;
  for (const Variation& variation : variations) {
    Rewrite rewrite;
    variation.edit(rewrite);
    const Variant trial = runner.with_script(syntax::print(rewrite.apply(tree)));

    const bool keeps_meaning = !variation.removes.empty();
    if (keeps_meaning && !trial.same_meaning) continue;
    note_trial(variation, trial, constructs, found);
    if (trial.is_right() && variation.weight > most_telling) {
      most_telling = variation.weight;
      found.culprit = variation.topic.substr(0, variation.topic.rfind('`') + 1);
    }
    // Another operator may well hide a wrong value that is still there.
    if (keeps_meaning || trial.is_wrong())
      runner.record_variant(variation.topic, variation.change, trial);
  }
  for (const std::string& construct : constructs) {
    if (const double weight = weight_of(construct); weight > 0)
      found.constructs[construct] = weight;
  }
  found.features = runner.suspects();
  return found;
}

}  // namespace offtrace::triage
