#include "fuzz/findings/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace offtrace::fuzz {
namespace {

using Lock = std::lock_guard<std::mutex>;

constexpr support::Seconds kLongestReduction{60};
// A half-reduced program says less about its cause, so it has to be a closer match.
constexpr double kPlainRepeat = 0.8;

}  // namespace

Triage::Triage(diff::Target& target, TriageOptions options)
    : options_(std::move(options)), store_(options_.folder), causes_(target) {
  for (const std::filesystem::path& path : options_.known) {
    for (KnownBug& bug : load_known(path, target, options_.jobs, options_.on_note)) {
      causes_.add(bug.signature, bug.reproducer);
      known_.push_back(std::move(bug));
    }
  }
  for (std::size_t index = 0; index < findings().size(); ++index) {
    const StoredFinding& finding = findings()[index];
    if (finding.on_php != target.info().is_php) {
      throw support::Error(
          fmt::format("{} holds findings on {}, which do not go with {}; give another --out",
                      options_.folder.string(), finding.target, target.info().name));
    }
    if (finding.signature_version != reducers::kSignatureVersion) {
      if (const std::optional<reducers::Signature> signature = diagnose_again(finding, target)) {
        store_.replace_signature(index, *signature);
      } else {
        options_.on_note(
            fmt::format("{} has a signature of another version and does not go wrong on {}, so no "
                        "hit will match it",
                        finding.id, target.info().name));
      }
    }
    causes_.add(finding.signature, finding.reproducer());
  }
}

bool Triage::is_plain_repeat(diff::Target& target, const reducers::Reproducer& rough,
                             Finding& finding) const {
  // The built-in engine reduces in less time than it diagnoses.
  if (!target.info().is_php || causes_.empty()) return false;
  reducers::Diagnosis& diagnosis = finding.bug.diagnosis;
  if (causes_.can_cure_on(target)) {
    std::optional<Causes::Recognition> recognition = causes_.recognise(target, rough);
    if (!recognition) return false;
    diagnosis.signature = std::move(recognition->signature);
    finding.tried_cures = std::move(recognition->cures);
    return true;
  }
  const diff::Judgement judgement = diff::Oracle(target, {.limits = options_.limits})
                                        .glance(rough.program, {&rough.configuration, 1});
  if (!judgement.diverges()) return false;
  diagnosis = reducers::diagnose(target, rough, judgement, reducers::Effort::Quick);
  return causes_.match(diagnosis.signature, 0, SIZE_MAX, kPlainRepeat).has_value();
}

Finding Triage::examine(diff::Target& target, const diff::Program& program,
                        const diff::Judgement& divergence, const std::function<void()>& on_progress,
                        const diff::Edges& mask) const {
  Finding finding = {
      .bug = {.target = target.info(), .target_arguments = options_.target_arguments},
      .original = program};
  reducers::Bug& bug = finding.bug;
  bug.reduction =
      reducers::reduce(target, program, divergence,
                       {.limits = options_.limits,
                        .time_limit = kLongestReduction,
                        .mask = mask,
                        .on_progress = [&](const reducers::Progress&) { on_progress(); },
                        .is_far_enough =
                            [&](const reducers::Reproducer& rough) {
                              return is_plain_repeat(target, rough, finding);
                            }});
  if (bug.reduction.is_rough) return finding;

  const reducers::Reduction& reduction = bug.reduction;
  bug.common_ini = target.common_ini(reduction.best.program);
  bug.diagnosis = reducers::diagnose(target, reduction.best, reduction.judgement,
                                     reducers::Effort::Thorough, on_progress);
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
  const reducers::Signature& signature = finding.bug.diagnosis.signature;
  // What the user knows wins over a finding that was stored before they said so.
  std::optional<std::size_t> cause = causes_.match(signature, 0, known_.size());
  if (!cause) cause = causes_.match(signature, known_.size());
  if (!cause) {
    const StoredFinding& stored = store_.add(finding);
    causes_.add(signature);
    return {Ruling::Standing::New, stored.id};
  }
  diff::Edges shared = causes_.learn_from_repeat(
      *cause, finding.bug.reduction.is_rough ? finding.tried_cures : signature.cures);
  if (*cause < known_.size())
    return {Ruling::Standing::Known, known_[*cause].name, std::move(shared)};
  const std::size_t index = *cause - known_.size();
  store_.count_repeat(index);
  // It may have gained cures or misses, which a later run would have to find again.
  if (const reducers::Signature now = causes_.signature(*cause);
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

}  // namespace offtrace::fuzz
