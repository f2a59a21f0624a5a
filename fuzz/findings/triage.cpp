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
    : options_(std::move(options)), store_(options_.folder) {
  for (const std::filesystem::path& path : options_.known) {
    for (KnownBug& bug : load_known(path, target, options_.jobs, options_.on_note)) {
      signatures_.push_back(bug.signature);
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
    signatures_.push_back(finding.signature);
  }
}

Finding Triage::examine(diff::Target& target, const diff::Program& program,
                        const diff::Judgement& divergence,
                        const std::function<void()>& on_progress) const {
  reducers::Bug bug = {.target = target.info(), .target_arguments = options_.target_arguments};
  const auto is_repeat = [&](const reducers::Reproducer& rough) {
    // The built-in engine reduces in less time than it diagnoses.
    if (!target.info().is_php || !has_signatures()) return false;
    const diff::Judgement judgement = diff::Oracle(target, {.limits = options_.limits})
                                          .glance(rough.program, {&rough.configuration, 1});
    if (!judgement.diverges()) return false;
    bug.diagnosis = reducers::diagnose(target, rough, judgement, reducers::Effort::Quick);
    return is_familiar(bug.diagnosis.signature, kPlainRepeat);
  };
  bug.reduction =
      reducers::reduce(target, program, divergence,
                       {.limits = options_.limits,
                        .time_limit = kLongestReduction,
                        .on_progress = [&](const reducers::Progress&) { on_progress(); },
                        .is_far_enough = is_repeat});
  if (bug.reduction.is_rough) return {.bug = std::move(bug), .original = program};

  const reducers::Reduction& reduction = bug.reduction;
  bug.common_ini = target.common_ini(reduction.best.program);
  bug.diagnosis = reducers::diagnose(target, reduction.best, reduction.judgement);
  if (!is_familiar(bug.diagnosis.signature, reducers::kSameCause)) {
    add_details(target, reduction.best, reduction.judgement, options_.versions, bug.diagnosis);
  }
  return {.bug = std::move(bug), .original = program};
}

Ruling Triage::file(const Finding& finding) {
  const Lock lock(mutex_);
  const reducers::Signature& signature = finding.bug.diagnosis.signature;
  // What the user knows wins over a finding that was stored before they said so.
  if (const std::optional<Ruling> known = find_known(signature)) return *known;
  if (const auto earlier = find_cause(std::span(signatures_).subspan(known_.size()), signature)) {
    store_.count_repeat(*earlier);
    return {Ruling::Standing::Repeat, findings()[*earlier].id};
  }
  const StoredFinding& stored = store_.add(finding);
  signatures_.push_back(signature);
  return {Ruling::Standing::New, stored.id};
}

std::optional<Ruling> Triage::recall(const Ruling& earlier) const {
  const Lock lock(mutex_);
  if (std::ranges::find(known_, earlier.name, &KnownBug::name) != known_.end()) return earlier;
  const auto finding = std::ranges::find(findings(), earlier.name, &StoredFinding::id);
  if (finding == findings().end()) return std::nullopt;
  return find_known(finding->signature).value_or(earlier);
}

std::optional<Ruling> Triage::find_known(const reducers::Signature& signature) const {
  const std::optional<std::size_t> known =
      find_cause(std::span(signatures_).first(known_.size()), signature);
  if (!known) return std::nullopt;
  return Ruling{Ruling::Standing::Known, known_[*known].name};
}

bool Triage::has_signatures() const {
  const Lock lock(mutex_);
  return !signatures_.empty();
}

bool Triage::is_familiar(const reducers::Signature& signature, double least_likeness) const {
  const Lock lock(mutex_);
  return find_cause(signatures_, signature, least_likeness).has_value();
}

}  // namespace offtrace::fuzz
