#include "fuzz/campaign/job.h"

#include <algorithm>

#include "fuzz/tuning.h"
#include "harness/baseline.h"
#include "support/interrupt.h"

namespace offtrace::fuzz {
namespace {

using harness::Configuration;
using harness::Judgement;
using Place = triage::HitStore::Place;

// Thrown through triage.
struct Abandoned {};

class Job {
 public:
  Job(harness::Target& target, Shared& shared)
      : target_(target),
        baseline_(shared.options.baseline != nullptr ? shared.options.baseline->clone() : nullptr),
        shared_(shared) {}

  void run() {
    while (true) {
      const Task task = shared_.schedule.lock()->next_task(now());
      if (std::holds_alternative<NothingMore>(task)) return;
      if (const auto* hit = std::get_if<WaitingHit>(&task)) {
        take_up(hit->file);
      } else {
        try_program();
      }
    }
  }

 private:
  support::Seconds now() const { return shared_.clock.elapsed(); }
  const triage::HitStore& hits() const { return shared_.folder.hits(); }
  const harness::Limits& limits() const { return shared_.options.limits; }
  void count(std::uint64_t Counts::*counter) { ++(shared_.tally.lock()->counts().*counter); }

  harness::Limits limits_for(const Candidate& candidate) const {
    harness::Limits own = limits();
    const bool is_mutant =
        candidate.source == Source::Mutator || candidate.source == Source::Relative;
    // Without a fork server, the time would go on starting a process.
    if (is_mutant && target_.instrumentation() != nullptr && candidate.subject.is_lone_script())
      own.timeout = std::min(own.timeout, tuning::kTimeForMutant);
    return own;
  }

  // A finding's relatives are tried on a compiler in which that bug is switched off.
  bool is_its_parents_bug(const Plan& plan, const harness::Subject& subject,
                          const Judgement& divergence) {
    return plan.parent && std::ranges::any_of(plan.parent->cures, [&](harness::Edge cure) {
             return reducers::is_right_without({&cure, 1}, target_,
                                               {subject, divergence.failing().configuration},
                                               divergence.reference());
           });
  }

  void try_program() {
    const Turn turn = shared_.tally.lock()->next_turn();
    const Trial trial = shared_.guide.lock()->next_trial(turn);
    const Candidate candidate = carry_out(trial.plan);
    const harness::Subject& subject = candidate.subject;
    const Judgement judgement =
        harness::Oracle(target_, {.limits = limits_for(candidate),
                                  .feedback = true,
                                  .blocks = *trial.blocks,
                                  .hasty = true})
            .glance(subject, target_.profile().for_trial(subject, trial.variation, turn.number));
    if (judgement.diverges() && !is_its_parents_bug(trial.plan, subject, judgement))
      keep(candidate.subject, candidate.origin, judgement);

    const Observed observed = observe(target_.profile(), judgement);
    shared_.tally.lock()->count_trial(candidate, judgement);
    shared_.guide.lock()->learn(trial, candidate, judgement, observed, now());
  }

  void keep(const harness::Subject& subject, const triage::Origin& origin,
            const Judgement& divergence) {
    triage::HitStore::Kept kept =
        hits().keep(target_.profile(), {subject, divergence.failing().configuration}, origin);
    if (kept.was_waiting) return;
    count(&Counts::hits);
    shared_.schedule.lock()->queue(std::move(kept.file));
  }

  void take_up(const std::filesystem::path& file) {
    triage::StoredHit hit;
    std::unique_lock lock(shared_.announcing);
    const bool is_sound =
        shared_.folder.salvage().read(file, [&] { hit = triage::StoredHit::load(file); });
    lock.unlock();
    try {
      if (is_sound) settle(hit);
    } catch (const Abandoned&) {
      shared_.schedule.lock()->queue(file);
    } catch (const support::Interrupted&) {
      shared_.schedule.lock()->queue(file);  // and the schedule has nothing more
    }
    shared_.schedule.lock()->end_reduction();
  }

  // Finds the simplest configuration in which the program diverges.
  Judgement look_again(const triage::StoredHit& hit) {
    std::vector<Configuration> rows = target_.profile().matrix(hit.subject);
    if (hit.configuration) {
      const auto later_mode = std::ranges::find_if(
          rows, [&](const Configuration& each) { return each.mode > hit.configuration->mode; });
      rows.insert(later_mode, target_.profile().adopt(hit.subject, *hit.configuration));
    }
    return harness::Oracle(target_, {.limits = limits(), .hasty = true}).glance(hit.subject, rows);
  }

  void settle(const triage::StoredHit& stored) {
    Judgement judgement = look_again(stored);
    if (!judgement.diverges()) return refute(stored, judgement);
    if (baseline_ &&
        is_wrong_on(*baseline_, stored.subject, judgement.failing().configuration, limits())) {
      count(&Counts::inherited);
      return hits().settle(stored.file, Place::Explained, "the baseline gets it wrong too");
    }

    const auto give_up_if_asked = [this] {
      if (shared_.schedule.lock()->should_abandon(now())) throw Abandoned();
    };
    triage::Triage& triage = shared_.triage;
    triage.prepare(give_up_if_asked);
    const Counts total = shared_.status().total;
    triage::Examination hit(target_, stored.subject, std::move(judgement),
                            {.origin = stored.origin,
                             .limits = limits(),
                             .mask = triage.common_fixes(target_),
                             .baseline = baseline_.get(),
                             .on_progress = give_up_if_asked,
                             .on_other_bug =
                                 [this](const reducers::OtherBug& other) {
                                   keep(other.subject, {"reducer"}, other.judgement);
                                 },
                             .programs_before = total.programs,
                             .seconds_before = total.seconds});
    if (!triage.examine(hit) || !file(stored, hit)) refute(stored, hit.judgement());
  }

  // Only its own build can, and only with limits that let the program be judged.
  void refute(const triage::StoredHit& hit, const Judgement& judgement) {
    const bool hit_limit = judgement.verdict == harness::Verdict::Inconclusive &&
                           judgement.runs.size() == 1 && !is_from_this_run(hit);
    if (!hit.can_be_refuted_on(target_.info()) || hit_limit)
      return shared_.schedule.lock()->leave_for(hit.found_on());
    hits().settle(hit.file, Place::Refuted,
                  judgement.detail.empty() ? "it did not diverge again" : judgement.detail);
    shared_.tally.lock()->refute_hit(is_from_this_run(hit));
  }

  bool is_from_this_run(const triage::StoredHit& hit) const {
    return !shared_.earlier_hits.contains(hit.file);
  }

  bool file(const triage::StoredHit& stored, triage::Examination& hit) {
    using Standing = triage::Ruling::Standing;
    const std::lock_guard filing(shared_.filing);
    // Another job may have got there first.
    if (shared_.schedule.lock()->has_enough_findings()) throw Abandoned();
    const std::optional<triage::Ruling> ruling = shared_.triage.file(hit);
    if (!ruling) return false;
    hits().settle(stored.file, ruling->was_recognised ? Place::Explained : Place::Reduced,
                  ruling->name);
    count(ruling->was_recognised ? &Counts::explained : &Counts::reduced);
    if (ruling->standing != Standing::New)
      count(ruling->standing == Standing::Known ? &Counts::known : &Counts::repeats);
    if (ruling->was_recognised) return true;

    const std::vector<triage::StoredFinding> findings = shared_.triage.findings();
    shared_.schedule.lock()->set_findings(findings.size());
    if (ruling->standing != Standing::New) return true;
    shared_.schedule.lock()->count_new_finding(now());
    const triage::StoredFinding& finding =
        *std::ranges::find(findings, ruling->name, &triage::StoredFinding::id);
    shared_.guide.lock()->search_near(finding);
    const std::lock_guard lock(shared_.announcing);
    const Status status = shared_.status();
    shared_.tally.lock()->save(status);
    shared_.options.on_finding(finding);
    return true;
  }

  harness::Target& target_;
  std::unique_ptr<harness::Target> baseline_;
  Shared& shared_;
};

}  // namespace

void run_job(harness::Target& target, Shared& shared) {
  Job(target, shared).run();
}

}  // namespace offtrace::fuzz
