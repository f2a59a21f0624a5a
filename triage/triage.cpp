#include "triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "support/error.h"
#include "support/held_folder.h"
#include "support/parallel.h"
#include "triage/diagnosis/evidence.h"
#include "triage/recheck.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Lock = std::lock_guard<std::mutex>;

// Only a target on which the finding goes wrong as it did can clear it.
void judge_exposure(harness::Target& target, StoredFinding& finding) {
  if (finding.is_exposure_judged || !can_show_memory(finding.family, finding.symptom.kind)) return;
  if (finding.exposure.shows_memory()) return record_exposure(finding, finding.exposure);
  if (finding.target != target.info().name) return;
  const reducers::Reproducer& reproducer = finding.witnesses.front().reproducer;
  const harness::Judgement judgement = try_again(target, reproducer);
  if (judgement.diverges() && judgement.kind == finding.symptom.kind)
    record_exposure(finding,
                    find_exposure(target, reproducer.subject, judgement, harness::kGenerousLimits));
}

Catalogue load_catalogue(harness::Target& target, const TriageOptions& options) {
  Lessons lessons;
  lessons.add_from_folder(options.folder);
  for (const std::filesystem::path& file : options.lessons) lessons.add_from(file);
  KnownBugs known;
  for (const std::filesystem::path& path : options.known)
    known.add_from(path, target.info().family, lessons, options.on_note);

  std::vector<StoredFinding> findings =
      load_findings(options.folder, {options.on_note, options.folder});
  for (StoredFinding& finding : findings) {
    if (finding.family != target.info().family) {
      throw support::Error(
          fmt::format("{} holds findings on {}, which do not go with {}; give another --out",
                      options.folder.string(), finding.target, target.info().name));
    }
    judge_exposure(target, finding);
  }
  std::filesystem::create_directories(support::HeldFolder::pinned(options.folder / "findings"));
  Catalogue catalogue(std::move(findings), std::move(known), std::move(lessons));
  catalogue.save_joins();
  for (const std::string& id : catalogue.causes().lessons().ids()) {
    if (!catalogue.cause_named(id))
      options.on_note(fmt::format("a lesson names {}, which is no finding or known bug here", id));
  }
  return catalogue;
}

Ruling ruling_for(const Listing& listing) {
  return {listing.is_known ? Ruling::Standing::Known : Ruling::Standing::Repeat, listing.name};
}

}  // namespace

Triage::Triage(std::vector<harness::Target*> targets, TriageOptions options)
    : targets_(std::move(targets)),
      options_(std::move(options)),
      catalogue_(load_catalogue(*targets_.front(), options_)) {
  for (const harness::Target* target : targets_)
    studies_.emplace_back(target->profile(), options_.ordinary_program, options_.cache,
                          options_.jobs);
  if (!catalogue_.lock()->strays().empty()) prepare([] {});
}

Study& Triage::study_of(const harness::Target& target) {
  return *std::ranges::find(studies_, setup_id(target.profile()), &Study::setup);
}

std::vector<StoredFinding> Triage::find_regressions() {
  std::vector<StoredFinding> findings = catalogue_.lock()->fixed_findings();
  std::erase_if(findings, [&](StoredFinding& finding) {
    const Check& last = finding.checks.back();
    const harness::TargetInfo& here = targets_.front()->info();
    return last.is_of_same_build(Check::on(here)) ||
           recheck(finding, *targets_.front()).status != Check::Status::Regressed;
  });
  for (const StoredFinding& finding : findings) catalogue_.lock()->update(finding);
  return findings;
}

bool Triage::let_sleep(harness::Target& target, std::size_t index, Witness& witness) {
  if (targets_.size() > 1 || target.instrumentation() == nullptr ||
      witness.signature.cures.found.empty() || study_of(target).recall(target, witness))
    return false;
  const harness::Judgement judgement = try_again(target, witness.reproducer);
  if (!judgement.diverges()) return false;
  auto dormant = std::make_shared<Dormant>(target, witness.reproducer.subject, judgement);
  (*dormant_.lock())[index] = std::move(dormant);
  witness.is_absent = true;
  return true;
}

// Two jobs may wake the same one, since neither can go on without it.
void Triage::wake_witnesses(harness::Target& target, const Signature& signature,
                            const Progress& on_progress) {
  const auto sleepers = *dormant_.lock();
  for (const auto& [index, dormant] : sleepers) {
    Witness witness = catalogue_.lock()->causes().witnesses()[index];
    if (!witness.is_absent || !may_share_cause(witness.signature, signature) ||
        !dormant->may_share(target, signature.cures))
      continue;
    witness = study_of(target).take_again(target, std::move(witness), on_progress);
    catalogue_.lock()->replace_witnesses({{index, std::move(witness)}});
    dormant_.lock()->erase(index);
  }
}

std::vector<Witness> Triage::take_witnesses_again(const Progress& on_progress) {
  std::vector<Witness> witnesses = catalogue_.lock()->causes().witnesses();
  std::vector<std::vector<std::unique_ptr<harness::Target>>> clones(options_.jobs);
  for (auto& own : clones) {
    for (const harness::Target* target : targets_) own.push_back(target->clone());
  }
  std::mutex telling;
  std::size_t done = 0;
  support::Stopwatch since_told;
  support::for_each_index(witnesses.size(), options_.jobs, [&](std::size_t index, unsigned job) {
    Witness& witness = witnesses[index];
    for (const auto& target : clones[job]) {
      on_progress();
      if (let_sleep(*target, index, witness)) break;
      witness = study_of(*target).take_again(*target, std::move(witness), on_progress);
      if (!witness.is_absent) break;
    }
    const Lock lock(telling);
    ++done;
    if (since_told.elapsed() < tuning::kTimeBetweenNotes) return;
    since_told = {};
    options_.on_note(fmt::format("learning how the known bugs show on {}, once: {} of {}",
                                 targets_.front()->info().name, done, witnesses.size()));
  });
  return witnesses;
}

void Triage::prepare(const Progress& on_progress) {
  const Lock lock(preparing_);
  if (is_prepared_) return;
  std::map<std::size_t, Witness> witnesses;
  for (Witness& witness : take_witnesses_again(on_progress))
    witnesses.emplace(witnesses.size(), std::move(witness));
  catalogue_.lock()->replace_witnesses(witnesses);
  const std::vector<Witness> strays = catalogue_.lock()->strays();
  for (const Witness& stray : strays) give_finding_to(stray, on_progress);
  is_prepared_ = true;
}

void Triage::give_finding_to(const Witness& stray, const Progress& on_progress) {
  const std::unique_ptr<harness::Target> target = targets_.front()->clone();
  Examination hit(
      *target, stray.reproducer.subject, try_again(*target, stray.reproducer),
      {.origin = {"witness"}, .limits = harness::kGenerousLimits, .on_progress = on_progress});
  if (!hit.confirm()) {
    return options_.on_note(
        fmt::format("{} gets a finding of its own on a build that gets it wrong", stray.id));
  }
  hit.reduce([](Specimen&) { return false; });
  const Finding& finding = hit.finish(study_of(*target), {targets_.begin(), targets_.end()});
  catalogue_.lock()->add_finding(store_finding(options_.folder, finding, stray.id));
}

// The causes that are hit most come first. A fix says nothing until the matcher has put a second
// program with its first, since it cannot tell what is incidental to one.
std::vector<Triage::Remedy> Triage::fixes(harness::Target& target, std::uint64_t least_sightings) {
  const auto catalogue = catalogue_.lock();
  const Causes& causes = catalogue->causes();
  std::multimap<std::uint64_t, Remedy, std::greater<>> ranked;
  for (std::size_t cause = 0; cause < causes.witnesses().size(); ++cause) {
    if (causes.cause_of(cause) != cause) continue;
    const std::uint64_t sightings = catalogue->sightings_of(cause);
    if (sightings < least_sightings) continue;
    const Signature& first = causes.witnesses()[cause].signature;
    for (Fix& fix : causes.fixes_of(cause, target.instrumentation()->code_id()))
      ranked.insert(
          {sightings,
           {cause,
            {.of_crash = first.of_crash, .of_line = first.of_line, .assertion = first.assertion},
            std::move(fix.edges)}});
  }
  std::vector<Remedy> all;
  all.reserve(ranked.size());
  for (auto& [sightings, fix] : ranked) all.push_back(std::move(fix));
  return all;
}

harness::Edges Triage::common_fixes(harness::Target& target) {
  harness::Edges edges;
  if (target.instrumentation() == nullptr) return edges;
  for (const Remedy& fix : fixes(target, tuning::kSightingsToBeCommon))
    edges.push_back(fix.edges.front());
  return edges;
}

std::optional<std::size_t> Triage::recognise(harness::Target& target, Specimen* specimen,
                                             const Signature& sort) {
  if (specimen == nullptr) return std::nullopt;
  for (const Remedy& fix : fixes(target, tuning::kSightingsToTrustAFix)) {
    if (may_share_cause(fix.sort, sort) && specimen->is_cured_by_each(fix.edges)) return fix.cause;
  }
  return std::nullopt;
}

// Each step is dearer than the last, and the hit remembers those that it has been through.
std::optional<Triage::Match> Triage::match(Examination& hit) {
  const auto by_fix = [&](Specimen* specimen) {
    return recognise(hit.target(), specimen, sort_of(hit.judgement()));
  };
  if (const auto cause = by_fix(hit.as_found())) return Match{cause, true};
  if (!hit.confirm()) return std::nullopt;
  std::optional<std::size_t> cause;
  hit.reduce([&](Specimen& rough) { return (cause = by_fix(&rough)).has_value(); });
  if (cause || (cause = by_fix(hit.as_reduced()))) return Match{cause, true};
  const Signature& signature = hit.diagnose(study_of(hit.target())).signature;
  wake_witnesses(hit.target(), signature, hit.on_progress());
  return Match{catalogue_.lock()->causes().match(signature)};
}

bool Triage::examine(Examination& hit) {
  const std::optional<Match> found = match(hit);
  if (found && !found->cause)
    hit.finish(study_of(hit.target()), {targets_.begin(), targets_.end()});
  return found.has_value();
}

std::optional<Ruling> Triage::file(Examination& hit) {
  const Lock lock(filing_);
  const std::optional<Match> found = match(hit);
  if (!found) return std::nullopt;
  Study& study = study_of(hit.target());
  if (!found->cause) {
    StoredFinding stored =
        store_finding(options_.folder, hit.finish(study, {targets_.begin(), targets_.end()}));
    const std::string id = stored.id;
    const auto catalogue = catalogue_.lock();
    // A lesson may have named it before it was found here.
    const Listing listing = catalogue->listing_of(catalogue->add_finding(std::move(stored)));
    return listing.is_known || listing.name != id ? ruling_for(listing) : Ruling{.name = id};
  }
  const Exposure exposure = found->was_recognised ? Exposure() : hit.exposure();
  const auto catalogue = catalogue_.lock();
  catalogue->count_repeat(*found->cause, exposure);
  if (!found->was_recognised) catalogue->add_witness(*found->cause, hit.witness(study));
  Ruling ruling = ruling_for(catalogue->listing_of(catalogue->causes().cause_of(*found->cause)));
  ruling.was_recognised = found->was_recognised;
  return ruling;
}

std::string Triage::grounds() {
  std::string text;
  for (const Study& study : studies_) text += study.setup();
  const auto catalogue = catalogue_.lock();
  for (const auto& [one, other] : catalogue->causes().lessons().different)
    text += fmt::format(" {}!={}", one, other);
  return text;
}

std::optional<Ruling> Triage::recall(const Ruling& earlier) {
  const auto catalogue = catalogue_.lock();
  const std::optional<std::size_t> cause = catalogue->cause_named(earlier.name);
  return cause ? std::optional(ruling_for(catalogue->listing_of(*cause))) : std::nullopt;
}

}  // namespace offtrace::triage
