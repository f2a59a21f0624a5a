#include "triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Lock = std::lock_guard<std::mutex>;

}  // namespace

Triage::Triage(harness::Target& target, TriageOptions options)
    : options_(std::move(options)),
      store_(options_.folder, {options_.on_note, options_.folder}),
      causes_(target, options_.ordinary_program) {
  for (const std::filesystem::path& path : options_.known) {
    for (KnownBug& bug : load_known(path, target, options_.jobs, options_.on_note)) {
      causes_.add(bug.signature, bug.reproducer);
      known_.push_back(std::move(bug));
    }
  }
  for (std::size_t index = 0; index < findings().size(); ++index) {
    const StoredFinding& finding = findings()[index];
    if (finding.family != target.info().family) {
      throw support::Error(
          fmt::format("{} holds findings on {}, which do not go with {}; give another --out",
                      options_.folder.string(), finding.target, target.info().name));
    }
    if (finding.signature_version != kSignatureVersion) {
      if (const std::optional<Signature> signature = diagnose_again(finding, target)) {
        store_.replace_signature(index, *signature);
      } else {
        options_.on_note(
            fmt::format("{} has a signature of another version and does not go wrong on {}, so no "
                        "hit will match it",
                        finding.id, target.info().name));
      }
    }
    if (!finding.is_exposure_judged) judge_exposure(target, index);
    causes_.add(finding.signature, finding.reproducer());
  }
}

// Only a target on which the finding goes wrong as it did can clear it.
void Triage::judge_exposure(harness::Target& target, std::size_t index) {
  const StoredFinding& finding = findings()[index];
  if (!can_show_memory(finding.family, finding.symptom.kind)) return;
  if (finding.exposure.shows_memory()) return store_.record_exposure(index, finding.exposure);
  if (finding.target != target.info().name) return;
  const auto [subject, stored] = finding.reproducer();
  const harness::Configuration configuration = target.profile().adopt(subject, stored);
  const harness::Judgement judgement =
      harness::Oracle(target, {.limits = options_.limits}).glance(subject, {&configuration, 1});
  if (judgement.diverges() && judgement.kind == finding.symptom.kind)
    store_.record_exposure(index, find_exposure(target, subject, judgement, options_.limits));
}

bool Triage::is_plain_repeat(harness::Target& target, const reducers::Reproducer& rough,
                             Finding& finding) const {
  if (target.info().has_cheap_runs || causes_.empty()) return false;
  Diagnosis& diagnosis = finding.bug.diagnosis;
  if (causes_.can_cure_on(target)) {
    std::optional<Causes::Recognition> recognition = causes_.recognise(target, rough);
    if (!recognition) return false;
    diagnosis.signature = std::move(recognition->signature);
    finding.tried_cures = std::move(recognition->cures);
    return true;
  }
  const harness::Judgement judgement = harness::Oracle(target, {.limits = options_.limits})
                                           .glance(rough.subject, {&rough.configuration, 1});
  if (!judgement.diverges()) return false;
  diagnosis = diagnose(target, rough, judgement, Effort::Quick);
  return causes_.match(diagnosis.signature, 0, SIZE_MAX, tuning::kPlainRepeat).has_value();
}

Finding Triage::examine(harness::Target& target, const harness::Subject& subject,
                        const harness::Judgement& divergence,
                        const std::function<void(const reducers::OtherBug&)>& on_other_bug,
                        const std::function<void()>& on_progress,
                        const harness::Edges& mask) const {
  Finding finding = {.original = subject};
  Bug& bug = finding.bug;
  // Reduction may leave a program that hides what the hit showed, and has the same cause.
  bug.exposure = exposure_by_rerunning(target, subject, divergence, options_.limits);
  std::size_t others = 0;
  bug.reduction =
      reducers::reduce(target, subject, divergence,
                       {.limits = options_.limits,
                        .time_limit = tuning::kLongestReduction,
                        .mask = mask,
                        .on_progress = [&](const reducers::Progress&) { on_progress(); },
                        .on_other_bug =
                            [&](const reducers::OtherBug& other) {
                              ++others;
                              on_other_bug(other);
                            },
                        .is_far_enough =
                            [&](const reducers::Reproducer& rough) {
                              return is_plain_repeat(target, rough, finding);
                            }});
  for (; others < bug.reduction.other_bugs.size(); ++others)
    on_other_bug(bug.reduction.other_bugs[others]);
  if (bug.reduction.is_rough) return finding;

  const reducers::Reduction& reduction = bug.reduction;
  bug.note_target(target.profile());
  if (!bug.exposure.shows_memory())
    bug.exposure =
        find_exposure(target, reduction.best.subject, reduction.judgement, options_.limits);
  bug.diagnosis =
      diagnose(target, reduction.best, reduction.judgement, Effort::Thorough, on_progress);
  // A sanitizer's frames leave no doubt, and give a signature with no traits.
  if (causes_.can_cure_on(target) && !bug.diagnosis.signature.traits.empty())
    bug.diagnosis.signature.cures = causes_.find_cures(target, reduction.best, on_progress);
  if (!causes_.match(bug.diagnosis.signature)) {
    add_details(target, reduction.best, reduction.judgement, options_.versions, bug.diagnosis,
                on_progress);
  }
  return finding;
}

Ruling Triage::file(const Finding& finding) {
  const Lock lock(mutex_);
  const Signature& signature = finding.bug.diagnosis.signature;
  // What the user knows wins over a finding that was stored before they said so.
  std::optional<std::size_t> cause = causes_.match(signature, 0, known_.size());
  if (!cause) cause = causes_.match(signature, known_.size());
  if (!cause) {
    const StoredFinding& stored = store_.add(finding);
    causes_.add(signature);
    return {Ruling::Standing::New, stored.id};
  }
  harness::Edges shared = causes_.learn_from_repeat(
      *cause, finding.bug.reduction.is_rough ? finding.tried_cures : signature.cures);
  if (*cause < known_.size())
    return {Ruling::Standing::Known, known_[*cause].name, std::move(shared)};
  const std::size_t index = *cause - known_.size();
  if (finding.bug.exposure.shows_memory()) store_.record_exposure(index, finding.bug.exposure);
  store_.count_repeat(index);
  // It may have gained cures or misses, which a later run would have to find again.
  if (const Signature now = causes_.signature(*cause);
      now.cures != findings()[index].signature.cures) {
    store_.replace_signature(index, now);
  }
  return {Ruling::Standing::Repeat, findings()[index].id, std::move(shared)};
}

std::optional<Ruling> Triage::recall(const Ruling& earlier) const {
  const Lock lock(mutex_);
  if (std::ranges::find(known_, earlier.name, &KnownBug::name) != known_.end()) return earlier;
  const auto finding = std::ranges::find(findings(), earlier.name, &StoredFinding::id);
  if (finding == findings().end()) return std::nullopt;
  const std::optional<std::size_t> known = causes_.match(finding->signature, 0, known_.size());
  return known ? Ruling{Ruling::Standing::Known, known_[*known].name} : earlier;
}

}  // namespace offtrace::triage
