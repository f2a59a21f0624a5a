#include "triage/pipeline/hit.h"

#include <algorithm>
#include <utility>

#include "triage/experiments/full_buffer.h"
#include "triage/explain/priority.h"
#include "triage/tuning.h"

namespace offtrace::triage {

harness::Judgement glance_at(const StoredHit& hit, harness::Target& target,
                             const harness::OracleOptions& options) {
  std::vector<harness::Configuration> rows = target.profile().matrix(hit.subject);
  if (hit.configuration) {
    const auto later_mode = std::ranges::find_if(
        rows, [&](const auto& each) { return each.mode > hit.configuration->mode; });
    rows.insert(later_mode, target.profile().adopt(hit.subject, *hit.configuration));
  }
  return harness::Oracle(target, options).glance(hit.subject, rows);
}

Hit::Hit(harness::Target& target, StoredHit stored, harness::Judgement suspicion,
         HitOptions options)
    : target_(target),
      stored_(std::move(stored)),
      judgement_(std::move(suspicion)),
      options_(std::move(options)),
      finding_{
          {}, stored_.subject, stored_.origin, options_.programs_before, options_.seconds_before} {}

Hit::Hit(harness::Target& target, const reducers::Reduction& reduction, HitOptions options)
    : Hit(target, {.subject = reduction.best.subject, .origin = {"application"}},
          reduction.judgement, std::move(options)) {
  finding_.bug.reduction = reduction;
  is_confirmed_ = is_reduced_ = true;
}

// A reducer's result has been judged by fresh processes, or not at all, so this takes a glance.
void Hit::test_rough(const reducers::Reproducer& reproducer) {
  if (as_found() == nullptr) return;
  const harness::Judgement judgement =
      harness::Oracle(target_,
                      {.limits = options_.limits, .hasty = judgement_.kind == harness::Kind::Hang})
          .glance(reproducer.subject, {&reproducer.configuration, 1});
  if (judgement.diverges()) rough_.emplace(target_, reproducer.subject, judgement);
}

const std::optional<Signature>& Hit::of_full_buffer() {
  if (!of_full_buffer_) {
    of_full_buffer_ = judgement_.diverges()
                          ? signature_of_full_buffer(target_, stored_.subject, judgement_)
                          : std::nullopt;
  }
  return *of_full_buffer_;
}

bool Hit::is_introduced() {
  if (!is_introduced_) {
    is_introduced_ =
        options_.baseline != nullptr ||
        (options_.previous != nullptr && judgement_.diverges() && !of_full_buffer() &&
         is_new_since(*options_.previous, {stored_.subject, judgement_.failing().configuration}));
  }
  return *is_introduced_;
}

FlipTester* Hit::as_found() {
  if (!found_ && judgement_.diverges() && target_.instrumentation() != nullptr && !of_full_buffer())
    found_.emplace(target_, stored_.subject, judgement_);
  return found_ ? &*found_ : nullptr;
}

bool Hit::confirm() {
  if (!std::exchange(is_confirmed_, true)) {
    options_.on_progress(Step::Confirming);
    judgement_ =
        harness::Oracle(target_, {.limits = options_.limits}).confirm(stored_.subject, judgement_);
  }
  return judgement_.diverges();
}

reducers::ReduceOptions Hit::reduce_options() {
  return {.limits = options_.limits,
          .most_tests = tuning::most_tests_to_reduce(judgement_.kind, target_.info().slowness),
          .known_flips = avoided_,
          .baseline = options_.baseline == nullptr && is_introduced() ? options_.previous
                                                                      : options_.baseline,
          .on_progress = [&](const reducers::Progress&) { options_.on_progress(Step::Reducing); },
          .on_other_bug = options_.on_other_bug};
}

void Hit::reduce(harness::Edges known_flips,
                 const std::function<bool(FlipTester*)>& is_recognised) {
  const auto is_far_enough = [&] { return rough_ && is_recognised(&*rough_); };
  if (is_far_enough() || is_reduced_) return;
  // Flips that make the hit itself right say nothing of where its reduction may go.
  const reducers::Reproducer start = {stored_.subject, judgement_.failing().configuration};
  avoided_ = std::move(known_flips);
  if (reducers::is_right_without(avoided_, target_, start, judgement_.reference()))
    avoided_.clear();

  reducers::ReduceOptions options = reduce_options();
  options.is_far_enough = [&](const reducers::Reproducer& rough) {
    test_rough(rough);
    return is_far_enough();
  };
  finding_.bug.reduction = reducers::reduce(target_, stored_.subject, judgement_, options);
  is_reduced_ = !finding_.bug.reduction.is_rough;
}

bool Hit::has_cause_with(std::span<const harness::Edge> flips) {
  return as_found()->is_cured_by_any(flips, avoided_);
}

// If the reduced program's flips leave the hit wrong, it is reduced once more, as on a build where
// that bug is fixed. Flips cannot steer the reduction of a hang.
Flips Hit::flips_of_own_cause(Diagnoser& diagnoser) {
  const auto flips_of = [&](const reducers::Reduction& each) {
    return diagnoser.flips_of(target_, each.best, each.judgement, options_.on_progress);
  };
  const auto fit = [&](const Flips& flips) {
    return flips.found.empty() || of_full_buffer() ||
           has_cause_with(edges_named(target_, flips.best()));
  };
  reducers::Reduction& reduction = finding_.bug.reduction;
  Flips flips = flips_of(reduction);
  if (judgement_.kind == harness::Kind::Hang ||
      reduction.best.subject.script == stored_.subject.script || fit(flips))
    return flips;

  avoided_.push_back(edges_named(target_, flips.found).front());
  reducers::Reduction other =
      reducers::reduce(target_, stored_.subject, judgement_, reduce_options());
  if (Flips others = flips_of(other); fit(others)) {
    std::swap(reduction, other);
    flips = std::move(others);
  }
  if (options_.on_other_bug) options_.on_other_bug({other.best.subject, other.judgement});
  return flips;
}

const Witness& Hit::diagnose(Diagnoser& diagnoser) {
  if (witness_) return *witness_;
  Bug& bug = finding_.bug;
  Flips flips = flips_of_own_cause(diagnoser);
  const reducers::Reproducer& best = bug.reduction.best;
  const harness::Judgement& divergence = bug.reduction.judgement;
  // The hit may have had an old bug as well. And one that reads stray memory can come and go with
  // any change at all.
  if (options_.previous != nullptr && options_.baseline == nullptr) {
    is_introduced_ = !of_full_buffer() && is_new_since(*options_.previous, best) &&
                     FlipTester(target_, best.subject, divergence).is_always_wrong();
  }
  if (is_introduced()) bug.introduced_in = target_.info().build_id;
  if (target_.info().family.disclaimer.empty())
    bug.low_priority = why_low_priority(best, divergence);
  bug.diagnosis = diagnose_with(std::move(flips), target_, best, divergence,
                                during(Step::Diagnosing, options_.on_progress));
  bug.setup = diagnoser.setup();
  bug.exposure = find_exposure(target_, best.subject, divergence, options_.limits);
  // Reduction may leave a program that hides what the hit showed, and has the same cause.
  if (!bug.exposure.shows_memory())
    bug.exposure =
        exposure_by_rerunning(target_, stored_.subject, judgement_, options_.limits, /*reruns=*/1)
            .of_another_program();
  return witness_.emplace(Witness{.id = id_for(divergence.kind, best.subject),
                                  .reproducer = best,
                                  .signature = bug.diagnosis.signature,
                                  .setup = bug.setup,
                                  .symptom = divergence.symptom(),
                                  .low_priority = bug.low_priority,
                                  .introduced_in = bug.introduced_in});
}

void Hit::explain(const std::vector<harness::Target*>& versions) {
  if (is_explained_) return;
  Bug& bug = finding_.bug;
  // With flips, the experiments have been left for a report to ask for.
  if (Flips flips = bug.diagnosis.signature.flips; !flips.found.empty()) {
    bug.diagnosis = triage::diagnose(target_, bug.reduction.best, bug.reduction.judgement,
                                     during(Step::Diagnosing, options_.on_progress));
    bug.diagnosis.signature.flips = std::move(flips);
  }
  bug.note_target(target_.profile());
  add_details(target_, bug.reduction.best, bug.reduction.judgement, versions, bug.diagnosis,
              during(Step::Explaining, options_.on_progress));
  is_explained_ = true;
}

}  // namespace offtrace::triage
