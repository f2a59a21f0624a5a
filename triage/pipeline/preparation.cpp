// Opens a pipeline: loads the folder and the known bugs, and brings their witnesses to this build.
//
// A stored witness keeps its flips if they still hold here. One that needs new ones, as a known
// program does, waits for them: see waiting_witness.h.
#include <fmt/core.h>

#include <atomic>

#include "support/held_folder.h"
#include "support/parallel.h"
#include "triage/pipeline/kinship.h"
#include "triage/pipeline/pipeline.h"
#include "triage/pipeline/recheck.h"
#include "triage/store/known.h"
#include "triage/store/lessons_file.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// The first release did not ask whether an output shows memory. Only a target on which the finding
// goes wrong as it did can clear it.
void judge_exposure(harness::Target& target, StoredFinding& finding) {
  if (finding.is_exposure_judged || !can_show_memory(finding.family, finding.symptom.kind)) return;
  if (finding.exposure.shows_memory()) return finding.note_exposure(finding.exposure);
  if (finding.target != target.info().name) return;
  const reducers::Reproducer& reproducer = finding.witnesses.front().reproducer;
  const harness::Judgement judgement = try_again(target, reproducer);
  if (judgement.diverges() && judgement.kind == finding.symptom.kind)
    finding.note_exposure(
        find_exposure(target, reproducer.subject, judgement, harness::kGenerousLimits));
}

}  // namespace

Pipeline::Pipeline(std::vector<harness::Target*> targets, PipelineOptions options)
    : targets_(std::move(targets)),
      options_(std::move(options)),
      scratch_(options_.folder.empty() ? std::make_unique<support::ScratchFolder>() : nullptr),
      folder_(scratch_ ? scratch_->path() : options_.folder),
      catalogue_(load_catalogue()) {
  for (const auto& file : HitStore(folder_).list(HitStore::Place::Waiting))
    earlier_hits_.insert(file.filename());
  for (const harness::Target* target : targets_)
    diagnosers_.emplace_back(target->profile(), options_.ordinary_program, options_.cache,
                             options_.jobs, options_.is_for_one_hit);
  open_previous_build();
  if (!catalogue_.lock()->strays().empty()) prepare();
}

Catalogue Pipeline::load_catalogue() const {
  harness::Target& target = *targets_.front();
  Lessons lessons = read_lessons(folder_, options_.lessons);
  KnownBugs known;
  for (const std::filesystem::path& path : options_.known)
    add_known_bugs(path, target.info().family, options_.on_note, known, lessons);
  add_learnt(folder_, known.learnt);

  std::vector<StoredFinding> findings = load_findings(folder_, {options_.on_note, folder_});
  for (StoredFinding& finding : findings) {
    if (finding.family != target.info().family) {
      throw support::Error(
          fmt::format("{} holds findings on {}, which do not go with {}; give another --out",
                      folder_.string(), finding.target, target.info().name));
    }
    const StoredFinding before = finding;
    judge_exposure(target, finding);
    save_change(before, finding);
  }
  std::filesystem::create_directories(support::HeldFolder::pinned(folder_ / "findings"));
  Catalogue catalogue(std::move(findings), std::move(known), std::move(lessons),
                      target.info().build_id);
  save_changes(catalogue);
  for (const std::string& id : catalogue.unknown_ids())
    options_.on_note(fmt::format("a lesson names {}, which is no finding or known bug here", id));
  return catalogue;
}

void Pipeline::open_previous_build() {
  const harness::TargetInfo& build = targets_.front()->info();
  if (options_.baseline != nullptr) previous_ = options_.baseline->clone();
  if (scratch_ || build.path.empty()) return;
  const std::string previous = turn_to_build(folder_, build.build_id, options_.known);
  if (!options_.cache.empty()) keep_copy_of_build(options_.cache, build);
  if (previous_ || previous.empty() || !options_.open_build) return;
  try {
    previous_ = open_kept_build(options_.cache, previous, options_.open_build);
  } catch (const support::Error& error) {
    has_lost_previous_ = true;
    options_.on_note(
        fmt::format("cannot tell what is new since the folder's previous build: {}", error.what()));
  }
}

std::vector<StoredFinding> Pipeline::find_regressions() {
  std::vector<StoredFinding> findings = catalogue_.lock()->fixed_findings();
  harness::Target& target = *targets_.front();
  std::erase_if(findings, [&](StoredFinding& finding) {
    return finding.checks.back().is_of_same_build(Check::on(target.info())) ||
           recheck(finding, target).status != Check::Status::Regressed;
  });
  const auto catalogue = catalogue_.lock();
  for (const StoredFinding& finding : findings) catalogue->set_checks(finding);
  save_changes(*catalogue);
  return findings;
}

void Pipeline::prepare(const Progress& on_progress) {
  const std::lock_guard lock(preparing_);
  if (is_prepared_) return;
  replace_witnesses(rediagnose_witnesses(on_progress));
  const std::vector<Witness> strays = catalogue_.lock()->strays();
  for (const Witness& stray : strays) give_finding_to(stray, on_progress);
  // A finding may have become known since it was made.
  const std::unique_ptr<harness::Target> target = targets_.front()->clone();
  for (const StoredFinding& finding : findings()) {
    const Witness& first = finding.witnesses.front();
    if (first.setup == diagnosers_.front().setup())
      wake_those_like(first, *target, on_progress, /*only_known=*/true);
  }
  first_shortcuts_ = catalogue_.lock()->shortcuts();
  is_prepared_ = true;
}

std::optional<std::string> Pipeline::look_up(Hit& hit) {
  Diagnoser& diagnoser = diagnosers_.front();
  const Witness& sample = hit.diagnose(diagnoser);
  const std::deque<Witness> stored = catalogue_.lock()->causes().witnesses();
  const harness::Targets clones = clones_of(&hit.target(), options_.jobs);
  std::vector<Kinship> kinships(stored.size());
  // Those before it are all tried, so the first that is sure is the same with any number of jobs.
  std::atomic<std::size_t> some_sure = stored.size();
  support::for_each_index(stored.size(), options_.jobs, [&](std::size_t index, unsigned job) {
    if (index > some_sure || stored[index].setup == diagnoser.setup()) return;
    kinships[index] = kinship_of(*clones[job], stored[index].reproducer, sample);
    if (kinships[index].is_sure) some_sure = index;
  });
  if (const auto sure = std::ranges::find_if(kinships, &Kinship::is_sure); sure != kinships.end()) {
    const auto catalogue = catalogue_.lock();
    return catalogue->listing_of(catalogue->causes().cause_of(sure - kinships.begin())).name;
  }

  std::map<std::size_t, Witness> witnesses;
  std::vector<std::size_t> candidates;
  for (std::size_t index = 0; index < stored.size(); ++index) {
    (witnesses[index] = stored[index]).is_absent = stored[index].setup != diagnoser.setup();
    if (kinships[index].signs > 0) candidates.push_back(index);
  }
  replace_witnesses(witnesses);
  // Each takes seconds, so the likeliest goes first.
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](std::size_t index) { return kinships[index].signs; });
  for (const std::size_t index : candidates) {
    if (catalogue_.lock()->match(sample)) break;
    replace_witnesses(
        {{index, diagnoser.rediagnose(hit.target(), stored[index], hit.options().on_progress)}});
  }
  is_prepared_ = true;
  const Disposition disposition = process(hit);
  if (disposition.kind != Disposition::Kind::Known) return std::nullopt;
  return disposition.name;
}

std::map<std::size_t, Witness> Pipeline::rediagnose_witnesses(const Progress& on_progress) {
  const std::deque<Witness> stored = catalogue_.lock()->causes().witnesses();
  const harness::Targets previous = clones_of(previous_.get(), options_.jobs);
  const std::vector<harness::Targets> clones = harness::clones_of_each(targets_, options_.jobs);
  support::Guarded<std::map<std::size_t, Witness>> taken;
  support::Stopwatch since_told;
  support::for_each_index(stored.size(), options_.jobs, [&](std::size_t index, unsigned job) {
    Witness witness = stored[index];
    for (const auto& target : clones[job]) {
      on_progress(Step::Preparing);
      Diagnoser& diagnoser = diagnoser_for(*target);
      std::optional<WaitingWitness> waiting;
      witness = diagnoser.rediagnose(*target, std::move(witness), on_progress, &waiting);
      if (!waiting && witness.is_absent) continue;
      if (previous[job] && target == clones[job].front() &&
          stored[index].setup != diagnoser.setup() &&
          !target->profile().with_room_to_spare(witness.reproducer.configuration) &&
          is_new_since(*previous[job], waiting ? waiting->reproducer : witness.reproducer))
        witness.introduced_in = target->info().build_id;
      if (waiting)
        (*waiting_.lock())[index] = std::make_shared<Waiting>(Waiting{*waiting, diagnoser.setup()});
      break;
    }
    const auto done = taken.lock();
    done->emplace(index, std::move(witness));
    if (since_told.elapsed() < tuning::kTimeBetweenNotes) return;
    since_told = {};
    options_.on_note(fmt::format("learning how the known bugs show on {}, once: {} of {}",
                                 targets_.front()->info().name, done->size(), stored.size()));
  });
  return std::move(*taken.lock());
}

// Two jobs may wake the same one, since neither can go on without it.
void Pipeline::wake_those_like(const Witness& sample, harness::Target& target,
                               const Progress& on_progress, bool only_known) {
  const auto all = *waiting_.lock();
  if (all.empty() || target.instrumentation() == nullptr) return;
  harness::Edges best = edges_named(target, sample.signature.flips.best());
  best.resize(std::min(best.size(), tuning::kLargestFingerprint));
  Diagnoser& diagnoser = diagnoser_for(target);
  for (const auto& [index, waiting] : all) {
    if (waiting->setup != diagnoser.setup() || (only_known && catalogue_.lock()->is_own(index)) ||
        !waiting->witness.resembles(target, best, sample.symptom))
      continue;
    Witness witness = catalogue_.lock()->causes().witnesses()[index];
    replace_witnesses({{index, diagnoser.rediagnose(target, std::move(witness), on_progress)}});
    waiting_.lock()->erase(index);
  }
}

void Pipeline::replace_witnesses(const std::map<std::size_t, Witness>& witnesses) {
  const auto catalogue = catalogue_.lock();
  catalogue->replace_witnesses(witnesses);
  save_changes(*catalogue);
}

// A lesson has parted it from its finding, so it is not matched again.
void Pipeline::give_finding_to(const Witness& stray, const Progress& on_progress) {
  const std::unique_ptr<harness::Target> target = targets_.front()->clone();
  Hit hit(*target, {.subject = stray.reproducer.subject, .origin = {"witness"}},
          try_again(*target, stray.reproducer), {.on_progress = on_progress});
  if (!hit.confirm()) {
    return options_.on_note(
        fmt::format("{} gets a finding of its own on a build that gets it wrong", stray.id));
  }
  hit.reduce({}, [](FlipTester*) { return false; });
  hit.diagnose(diagnoser_for(*target));
  hit.explain(targets_);
  const auto catalogue = catalogue_.lock();
  catalogue->add_finding(store_finding(folder_, hit.finding(), stray.id));
  save_changes(*catalogue);
}

}  // namespace offtrace::triage
