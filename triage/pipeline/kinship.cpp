#include "triage/pipeline/kinship.h"

#include <algorithm>

#include "triage/experiments/flip_tester.h"
#include "triage/pipeline/diagnoser.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// The settings under which a known program went wrong, if it says, and those of the sample, since
// on this build it may go wrong in another JIT.
std::vector<harness::Configuration> rows_to_watch(const harness::TargetProfile& target,
                                                  const reducers::Reproducer& known,
                                                  const harness::Configuration& of_sample) {
  const auto& [subject, configuration] = known;
  const std::optional<harness::Configuration> own = configuration.mode != harness::Mode::Interpreter
                                                        ? target.adopt(subject, configuration)
                                                        : target.own_row(subject);
  if (own && own->mode == of_sample.mode) return {*own};
  std::vector<harness::Configuration> rows = target.matrix(subject);
  const auto usual = first_in_mode(rows, of_sample.mode);
  if (own) return usual ? std::vector{*own, *usual} : std::vector{*own};
  std::erase_if(rows, [&](const auto& row) { return row.mode != of_sample.mode; });
  return rows;
}

}  // namespace

Kinship kinship_of(harness::Target& target, const reducers::Reproducer& known,
                   const Witness& sample) {
  std::vector<Flip> best = sample.signature.flips.best();
  best.resize(std::min(best.size(), tuning::kLargestFingerprint));
  harness::Edges flips = edges_named(target, best);
  std::ranges::sort(flips);
  const auto takes_a_flip = [&](const harness::Configuration& row) {
    return !edges_of(target, {known.subject, row}, flips, tuning::kTimeToWatchHang).empty();
  };
  if (!flips.empty() &&
      std::ranges::none_of(rows_to_watch(target.profile(), known, sample.reproducer.configuration),
                           takes_a_flip))
    return {};

  const harness::Judgement judgement = try_again(target, known);
  if (!judgement.diverges()) return {};
  // Without flips, only the symptom is there to go by.
  if (flips.empty()) return {judgement.symptom() == sample.symptom ? 1U : 0U};
  FlipTester tester(target, known.subject, judgement);
  const std::size_t cures = std::ranges::count_if(
      flips, [&](harness::Edge flip) { return tester.is_right_without(flip); });
  return {cures, cures == flips.size() && judgement.kind == sample.symptom.kind &&
                     std::ranges::any_of(best, &Flip::is_rare) && tester.is_always_wrong()};
}

}  // namespace offtrace::triage
