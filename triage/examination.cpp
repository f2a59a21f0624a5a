#include "triage/examination.h"

#include <utility>

#include "triage/tuning.h"

namespace offtrace::triage {

Examination::Examination(harness::Target& target, harness::Subject subject,
                         harness::Judgement suspicion, ExaminationOptions options)
    : target_(target),
      judgement_(std::move(suspicion)),
      options_(std::move(options)),
      finding_{.original = std::move(subject),
               .origin = options_.origin,
               .programs_before = options_.programs_before,
               .seconds_before = options_.seconds_before} {}

std::optional<Specimen> Examination::specimen_of(const reducers::Reproducer& reproducer) const {
  if (target_.instrumentation() == nullptr) return std::nullopt;
  const harness::Judgement judgement =
      harness::Oracle(target_,
                      {.limits = options_.limits, .hasty = judgement_.kind == harness::Kind::Hang})
          .glance(reproducer.subject, {&reproducer.configuration, 1});
  if (!judgement.diverges()) return std::nullopt;
  return Specimen(target_, reproducer.subject, judgement);
}

Specimen* Examination::as_found() {
  if (!found_ && judgement_.diverges() && target_.instrumentation() != nullptr)
    found_.emplace(target_, finding_.original, judgement_);
  return found_ ? &*found_ : nullptr;
}

bool Examination::confirm() {
  if (!std::exchange(is_confirmed_, true))
    judgement_ = harness::Oracle(target_, {.limits = options_.limits})
                     .confirm(finding_.original, judgement_);
  return judgement_.diverges();
}

void Examination::reduce(const std::function<bool(Specimen&)>& is_far_enough) {
  if ((rough_ && is_far_enough(*rough_)) || is_reduced_) return;
  // A mask that cures the hit says nothing of where its reduction may go.
  const reducers::Reproducer start = {finding_.original, judgement_.failing().configuration};
  if (reducers::is_right_without(options_.mask, target_, start, judgement_.reference()))
    options_.mask.clear();
  std::size_t others = 0;
  reducers::Reduction& reduction = finding_.bug.reduction;
  reduction =
      reducers::reduce(target_, finding_.original, judgement_,
                       {.limits = options_.limits,
                        .most_tests = tuning::most_tests_to_reduce(judgement_.kind),
                        .mask = options_.mask,
                        .baseline = options_.baseline,
                        .on_progress = [&](const reducers::Progress&) { options_.on_progress(); },
                        .on_other_bug =
                            [&](const reducers::OtherBug& other) {
                              ++others;
                              options_.on_other_bug(other);
                            },
                        .is_far_enough =
                            [&](const reducers::Reproducer& rough) {
                              if (std::optional<Specimen> specimen = specimen_of(rough))
                                rough_.emplace(*specimen);
                              return rough_ && is_far_enough(*rough_);
                            }});
  for (; others < reduction.other_bugs.size(); ++others)
    options_.on_other_bug(reduction.other_bugs[others]);
  is_reduced_ = !reduction.is_rough;
  if (!is_reduced_) return;
  if (std::optional<Specimen> specimen = specimen_of(reduction.best)) reduced_.emplace(*specimen);
}

Specimen* Examination::as_reduced() {
  return reduced_ ? &*reduced_ : nullptr;
}

const Diagnosis& Examination::diagnose(Study& study) {
  Bug& bug = finding_.bug;
  if (!is_diagnosed_)
    bug.diagnosis =
        study.diagnose(target_, bug.reduction.best, bug.reduction.judgement, options_.on_progress);
  is_diagnosed_ = true;
  return bug.diagnosis;
}

Witness Examination::witness(Study& study) {
  const reducers::Reduction& reduction = finding_.bug.reduction;
  return {id_for(reduction), reduction.best, diagnose(study).signature, study.setup()};
}

// Reduction may leave a program that hides what the hit showed, and has the same cause.
const Exposure& Examination::exposure() {
  Bug& bug = finding_.bug;
  if (std::exchange(is_exposure_judged_, true)) return bug.exposure;
  bug.exposure =
      find_exposure(target_, bug.reduction.best.subject, bug.reduction.judgement, options_.limits);
  if (!bug.exposure.shows_memory())
    bug.exposure = exposure_by_rerunning(target_, finding_.original, judgement_, options_.limits);
  return bug.exposure;
}

const Finding& Examination::finish(Study& study,
                                   const std::vector<const harness::Target*>& versions) {
  if (is_finished_) return finding_;
  Bug& bug = finding_.bug;
  diagnose(study);
  exposure();
  bug.note_target(target_.profile());
  bug.setup = study.setup();
  add_details(target_, bug.reduction.best, bug.reduction.judgement, versions, bug.diagnosis,
              options_.on_progress);
  is_finished_ = true;
  return finding_;
}

}  // namespace offtrace::triage
