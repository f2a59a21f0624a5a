#include "fuzz/campaign/job.h"

#include <algorithm>

#include "fuzz/tuning.h"
#include "support/interrupt.h"

namespace offtrace::fuzz {
namespace {

using harness::Configuration;
using harness::Judgement;
using triage::fingerprint_of;
using Place = triage::HitStore::Place;

// Thrown through the reducer.
struct Abandoned {};

class Job {
 public:
  Job(harness::Target& target, Shared& shared)
      : target_(target),
        shared_(shared),
        oracle_(target, {.limits = shared.options.limits, .feedback = true}) {}

  void run() {
    while (true) {
      Task task = shared_.schedule.lock()->next_task(now());
      if (std::holds_alternative<NothingMore>(task)) return;
      if (std::holds_alternative<NewProgram>(task)) {
        try_program();
      } else if (auto* earlier = std::get_if<EarlierHit>(&task)) {
        take_up(earlier->file);
      } else {
        reduce(std::get<Hit>(task));
      }
    }
  }

 private:
  support::Seconds now() const { return shared_.clock.elapsed(); }
  const triage::HitStore& hits() const { return shared_.folder.hits(); }
  harness::Edges mask() const { return shared_.mask.lock()->edges(); }
  std::uint64_t count(std::uint64_t Counts::*counter) {
    return ++(shared_.tally.lock()->counts().*counter);
  }

  void try_program() {
    const Turn turn = shared_.tally.lock()->next_turn();
    const Plan plan = shared_.guide.lock()->plan(turn.seed);
    Candidate candidate = carry_out(plan);
    const harness::Subject& subject = candidate.subject;
    const Judgement judgement =
        oracle_.glance(subject, target_.profile().for_trial(subject, turn.stream, turn.number));

    const Observed observed = observe(target_.profile(), judgement);
    shared_.tally.lock()->count_trial(candidate, judgement);
    shared_.guide.lock()->learn(candidate, judgement, observed, now());
    const bool is_cheap = target_.info().has_cheap_runs;
    if (turn.number % (is_cheap ? tuning::kCheapTrialsPerSample : tuning::kTrialsPerSample) == 0) {
      const triage::Fingerprint sample = fingerprint_of(subject.script);
      shared_.schedule.lock()->backlog().sample(sample);
    }

    if (judgement.diverges()) {
      take_hit(std::move(candidate), judgement);
    } else if (judgement.verdict == harness::Verdict::Agree &&
               turn.number % tuning::kTrialsPerMaskTest == 0) {
      const reducers::Reproducer right = {subject, judgement.runs.back().configuration};
      if (const auto edge = find_harmful_edge(mask(), target_, right, judgement.reference()))
        shared_.mask.lock()->ban(*edge);
    }
  }

  bool is_explained(const harness::Subject& subject, const Judgement& divergence,
                    const harness::Edges& blocked) {
    return reducers::is_right_without(
        blocked, target_, {subject, divergence.failing().configuration}, divergence.reference());
  }

  // Puts a hit on disk. Returns nothing for one that waits there already.
  std::optional<Filed> keep(const Candidate& candidate, const Judgement& divergence) {
    triage::HitStore::Kept kept =
        hits().keep(target_.profile(), {candidate.subject, divergence.failing().configuration},
                    candidate.origin);
    if (kept.was_waiting) return std::nullopt;
    return Filed{std::move(kept.file)};
  }

  void take_hit(Candidate candidate, const Judgement& judgement) {
    const std::optional<Filed> filed = keep(candidate, judgement);
    if (!filed) return;
    if (is_explained(candidate.subject, judgement, mask())) {
      count(&Counts::hits);
      if (count(&Counts::explained) % tuning::kExplainedHitsPerSample != 0) return explain(*filed);
      return queue(std::move(candidate), *filed, judgement, /*is_explained=*/true);
    }
    const Judgement again = look_again(candidate.subject, judgement.failing().configuration);
    count(again.diverges() ? &Counts::hits : &Counts::refuted);
    again.diverges() ? queue(std::move(candidate), *filed, again) : refute(*filed, again);
  }

  // Goes on with a hit of an earlier run.
  void take_up(const std::filesystem::path& file) {
    triage::StoredHit hit;
    {
      const std::lock_guard lock(shared_.announcing);
      if (!shared_.folder.salvage().read(file, [&] { hit = triage::StoredHit::load(file); }))
        return;
    }
    if (!hit.can_be_confirmed_on(target_.info()))
      return shared_.schedule.lock()->leave_for(hit.found_on());
    Filed filed = {file};
    if (!hit.can_be_refuted_on(target_.info())) {
      filed.other_build = hit.found_on();
      if (hit.configuration)
        hit.configuration = target_.profile().adopt(hit.subject, *hit.configuration);
    }
    const Judgement again = look_again(hit.subject, hit.configuration);
    if (again.diverges()) return queue({std::move(hit.subject), hit.origin}, filed, again);
    // This run's limits may be tighter than those that it was found with.
    if (again.verdict == harness::Verdict::Inconclusive) filed.other_build = hit.found_on();
    refute_counted(filed, again);
  }

  // Finds the simplest configuration in which the program diverges.
  Judgement look_again(const harness::Subject& subject,
                       const std::optional<Configuration>& suspect) {
    std::vector<Configuration> configurations = target_.profile().matrix(subject);
    if (suspect) {
      const auto later_mode = std::ranges::find_if(
          configurations, [&](const Configuration& each) { return each.mode > suspect->mode; });
      configurations.insert(later_mode, *suspect);
    }
    return oracle_.glance(subject, configurations);
  }

  void explain(const Filed& filed) {
    hits().settle(filed.file, Place::Explained, "it is right with the cures of known causes");
  }

  void refute(const Filed& filed, const Judgement& judgement) {
    hits().settle(filed.file, Place::Refuted,
                  judgement.detail.empty() ? "it did not diverge again" : judgement.detail);
  }

  // For one that has been counted as a hit.
  void refute_counted(const Filed& filed, const Judgement& judgement) {
    if (filed.other_build) return shared_.schedule.lock()->leave_for(*filed.other_build);
    refute(filed, judgement);
    shared_.tally.lock()->refute_hit();
  }

  void queue(Candidate candidate, const Filed& filed, const Judgement& divergence,
             bool is_explained = false) {
    Hit hit = {.configuration = divergence.failing().configuration,
               .group = {triage::Symptom::of(divergence),
                         is_explained ? 0 : probe(candidate.subject, divergence), is_explained},
               .fingerprint = fingerprint_of(candidate.subject.script),
               .filed = filed};
    hit.candidate = std::move(candidate);
    shared_.schedule.lock()->queue(std::move(hit));
  }

  unsigned probe(const harness::Subject& subject, const Judgement& divergence) {
    if (divergence.kind == harness::Kind::Hang) return 0;
    unsigned failed = 0;
    for (const Configuration& other :
         target_.profile().probes(subject, divergence.failing().configuration)) {
      failed = failed << 1 |
               (oracle_.compare(subject, divergence.reference(), {&other, 1}).diverges() ? 1 : 0);
    }
    return failed;
  }

  void reduce(const Hit& hit) {
    const auto put_back = [&] { shared_.schedule.lock()->queue(hit); };
    try {
      settle(hit);
    } catch (const Abandoned&) {
      put_back();
    } catch (const support::Interrupted&) {
      put_back();  // and the schedule has nothing more
    }
    shared_.schedule.lock()->end_reduction();
  }

  // Explains, refutes or files a hit.
  void settle(const Hit& hit) {
    const support::Stopwatch spent;
    const harness::Subject& subject = hit.candidate.subject;
    harness::Oracle oracle(target_, {.limits = shared_.options.limits});
    Judgement judgement = oracle.glance(subject, {&hit.configuration, 1});

    // The mask may have grown while the hit waited.
    const harness::Edges blocked = hit.group.is_explained ? harness::Edges() : mask();
    if (judgement.diverges() && is_explained(subject, judgement, blocked)) {
      explain(hit.filed);
      count(&Counts::explained);
      return shared_.schedule.lock()->backlog().spend(hit.group, spent.elapsed());
    }

    judgement = oracle.confirm(subject, std::move(judgement));
    if (!judgement.diverges()) {
      refute_counted(hit.filed, judgement);
      return shared_.schedule.lock()->backlog().settle(hit.group, false, spent.elapsed());
    }

    const auto give_up_if_asked = [this] {
      if (shared_.schedule.lock()->should_abandon(now())) throw Abandoned();
    };
    const auto take_other = [this](const reducers::OtherBug& other) {
      Candidate candidate = {.subject = other.subject, .origin = {"reducer"}};
      const std::optional<Filed> filed = keep(candidate, other.judgement);
      if (!filed) return;
      count(&Counts::hits);
      queue(std::move(candidate), *filed, other.judgement);
    };
    triage::Finding finding =
        shared_.triage.examine(target_, subject, judgement, take_other, give_up_if_asked, blocked);
    const bool was_new = file(hit, finding);
    const triage::Fingerprint reduced = fingerprint_of(finding.bug.reduction.best.subject.script);
    const auto schedule = shared_.schedule.lock();
    schedule->backlog().learn(hit.group, reduced);
    schedule->backlog().settle(hit.group, was_new, spent.elapsed());
  }

  // Returns whether it is new.
  bool file(const Hit& hit, triage::Finding& finding) {
    using Standing = triage::Ruling::Standing;
    const std::lock_guard lock(shared_.announcing);
    // Another job may have got there first.
    if (shared_.schedule.lock()->has_enough_findings()) throw Abandoned();

    const Counts total = shared_.status().total;
    finding.origin = hit.candidate.origin;
    finding.programs_before = total.programs;
    finding.seconds_before = total.seconds;
    const triage::Ruling ruling = shared_.triage.file(finding);
    hits().settle(hit.filed.file, Place::Reduced, ruling.name);
    if (!hit.group.is_explained) shared_.mask.lock()->learn(ruling.shared_cures);
    count(&Counts::reduced);
    if (ruling.standing != Standing::New) {
      count(ruling.standing == Standing::Known ? &Counts::known : &Counts::repeats);
      return false;
    }
    shared_.schedule.lock()->count_new_finding(now());
    const Status status = shared_.status();
    shared_.tally.lock()->save(status);
    shared_.options.on_finding(shared_.triage.findings().back());
    return true;
  }

  harness::Target& target_;
  Shared& shared_;
  harness::Oracle oracle_;
};

}  // namespace

void run_job(harness::Target& target, Shared& shared) {
  Job(target, shared).run();
}

}  // namespace offtrace::fuzz
