#include "triage/causes/causes.h"

#include <algorithm>
#include <utility>

#include "triage/cures/search.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Guard = std::lock_guard<std::mutex>;

std::string code_id_of(harness::Target& target) {
  const harness::Instrumentation* instrumentation = target.instrumentation();
  return instrumentation != nullptr ? instrumentation->code_id() : "";
}

}  // namespace

Causes::Causes(harness::Target& target, OrdinaryProgram ordinary_program)
    : code_id_(code_id_of(target)), ordinary_program_(std::move(ordinary_program)) {}

std::size_t Causes::add(Signature signature, std::optional<reducers::Reproducer> reproducer) {
  const Guard lock(mutex_);
  if (reproducer && !code_id_.empty() && signature.cures.code_id != code_id_)
    uncured_[signatures_.size()] = {std::move(*reproducer)};
  signatures_.push_back(std::move(signature));
  return signatures_.size() - 1;
}

Signature Causes::signature(std::size_t cause) const {
  const Guard lock(mutex_);
  return signatures_[cause];
}

bool Causes::empty() const {
  const Guard lock(mutex_);
  return signatures_.empty();
}

std::vector<Signature> Causes::signatures() const {
  const Guard lock(mutex_);
  return signatures_;
}

std::optional<std::size_t> Causes::match(const Signature& signature, std::size_t first,
                                         std::size_t end, double least) const {
  const Guard lock(mutex_);
  std::vector<double> alike = likenesses(signatures_, signature);
  // One that these cures were tried on in vain is another cause, whatever its traits.
  for (const auto& [cause, uncured] : uncured_) {
    if (!signature.cures.shares.empty() && uncured.specimen && uncured.specimen->is_wrong())
      alike[cause] = 0;
  }
  alike.resize(std::min(end, alike.size()));
  const auto best = std::max_element(alike.begin() + std::ptrdiff_t(first), alike.end());
  if (best == alike.end() || *best <= least) return std::nullopt;
  return best - alike.begin();
}

harness::Edges Causes::learn_from_repeat(std::size_t cause, const Cures& cures) {
  const Guard lock(mutex_);
  Cures& own = signatures_[cause].cures;
  if (!own.can_compare_with(cures)) return {};
  own.learn_from(cures);
  harness::Edges shared;
  for (const auto& [edge, weight] : scale_for(signatures_, code_id_).weigh(own)) {
    if (cures.shares.contains(edge)) shared.push_back(edge);
  }
  return shared;
}

bool Causes::can_cure_on(harness::Target& target) const {
  return !code_id_.empty() && code_id_of(target) == code_id_;
}

const Survey& Causes::survey(harness::Target& target) {
  const Guard lock(survey_mutex_);
  if (survey_) return *survey_;
  std::vector<harness::Subject> programs;
  for (std::uint64_t seed = 0; seed < tuning::kProgramsSurveyed; ++seed)
    programs.push_back(ordinary_program_(seed));
  survey_.emplace(target, programs);
  return *survey_;
}

Cures Causes::find_cures(harness::Target& target, const reducers::Reproducer& reproducer,
                         const std::function<void()>& on_progress) {
  Cures cures =
      triage::find_cures(target, Specimen(target, reproducer), survey(target), on_progress);
  if (cures.shares.empty()) return cures;
  for (std::size_t cause = 0, count = signatures().size(); cause < count; ++cause)
    seek_cures_like(cures, cause, target, on_progress);
  return cures;
}

// Searching for every known bug's cures at the start would take minutes.
void Causes::seek_cures_like(const Cures& cures, std::size_t cause, harness::Target& target,
                             const std::function<void()>& on_progress) {
  std::unique_lock lock(mutex_);
  if (!uncured_.contains(cause)) return;
  Uncured uncured = uncured_[cause];
  const std::vector<WeighedCure> weighed = scale_for(signatures_, code_id_).weigh(cures);
  lock.unlock();

  on_progress();
  if (!uncured.specimen) uncured.specimen = std::make_shared<Specimen>(target, uncured.reproducer);
  std::optional<Cures> found;
  if (!cures_among(weighed, tuning::kWeightToSuspect, target, *uncured.specimen).empty())
    found = triage::find_cures(target, *uncured.specimen, survey(target), on_progress);

  lock.lock();
  if (found) {
    signatures_[cause].cures = std::move(*found);
    uncured_.erase(cause);
  } else if (uncured_.contains(cause)) {
    uncured_[cause] = std::move(uncured);
  }
}

std::optional<Causes::Recognition> Causes::recognise(harness::Target& target,
                                                     const reducers::Reproducer& reproducer) const {
  const std::vector<Signature> known = signatures();
  const CureScale scale = scale_for(known, code_id_);
  const Specimen specimen(target, reproducer);
  for (const Signature& signature : known) {
    const Cures& cures = signature.cures;
    if (cures.code_id != code_id_ || (specimen.crashes() && !cures.of_crash)) continue;
    const harness::Edges working =
        cures_among(scale.weigh(cures), tuning::kWeightToRecognise, target, specimen);
    if (working.empty()) continue;
    Recognition recognition = {signature, {.code_id = code_id_}};
    for (const harness::Edge edge : working) recognition.cures.shares[edge] = cures.shares.at(edge);
    return recognition;
  }
  return std::nullopt;
}

}  // namespace offtrace::triage
