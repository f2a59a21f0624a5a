// What each job of a campaign does: tries programs, and takes the hits through the pipeline.

#include <algorithm>

#include "engine/syntax/parser.h"
#include "fuzz/campaign/inference.h"
#include "fuzz/campaign/shared.h"
#include "fuzz/generator/sweep.h"
#include "fuzz/tuning.h"
#include "support/interrupt.h"

namespace offtrace::fuzz {
namespace {

using harness::Judgement;

// Thrown through the pipeline, to end a run that is out of time.
struct Abandoned {};

class Job {
 public:
  Job(unsigned number, harness::Target& target, Shared& shared)
      : number_(number),
        target_(target),
        baseline_(shared.options.baseline != nullptr ? shared.options.baseline->clone() : nullptr),
        previous_(std::move(clones_of(shared.pipeline.previous(), 1).front())),
        shared_(shared) {}

  void run() {
    while (true) {
      const Task task = shared_.schedule.lock()->next_task(now());
      if (std::holds_alternative<NothingMore>(task)) return;
      const auto* hit = std::get_if<WaitingHit>(&task);
      is_late_ = hit != nullptr && hit->is_late;
      const support::Stopwatch stopwatch;
      if (hit != nullptr) {
        take_up(*hit);
      } else if (std::holds_alternative<PutOffFlips>(task)) {
        seek_flips();
      } else {
        try_program();
      }
      if (!std::holds_alternative<NewProgram>(task))
        shared_.tally.lock()->count_triage(stopwatch.elapsed());
      shared_.schedule.lock()->set_step(number_, std::nullopt);
    }
  }

 private:
  support::Seconds now() const { return shared_.clock.elapsed(); }
  const harness::Limits& limits() const { return shared_.options.limits; }
  void count(std::uint64_t Counts::*counter) { ++(shared_.tally.lock()->counts().*counter); }

  harness::Limits limits_for(const Candidate& candidate) const {
    harness::Limits own = limits();
    // Without a fork server, the time would go on starting a process.
    if (candidate.source == Source::Mutator && target_.instrumentation() != nullptr &&
        candidate.subject.is_lone_script())
      own.timeout = std::min(own.timeout, tuning::kTimeForMutant);
    return own;
  }

  std::vector<harness::Configuration> rows_for(const harness::Subject& subject, const Trial& trial,
                                               const Turn& turn) const {
    auto rows = target_.profile().for_trial(subject, trial.variation, turn.number);
    if (!baseline_ || !trial.variation) return rows;
    // A patch that only changes the size of the code would seem to bring the bugs of a full buffer.
    for (harness::Configuration& row : rows)
      row = target_.profile().with_room_to_spare(row).value_or(row);
    return rows;
  }

  void try_program() {
    const Turn turn = shared_.tally.lock()->next_turn();
    Trial trial = shared_.guide.lock()->next_trial(turn);
    trial.plan.programs = shared_.schedule.lock()->allow_batch(trial.plan.programs);
    Candidate candidate = carry_out(trial.plan);
    if (trial.plan.is_probed) return probe(candidate, turn.seed);

    const std::vector<harness::Configuration> rows = rows_for(candidate.subject, trial, turn);
    const Judgement judgement = compare(candidate, trial, rows);
    // With a buffer that fills, every large part of a batch may go wrong.
    const bool may_split = !target_.profile().with_room_to_spare(rows.front());
    if (judgement.diverges() &&
        !(may_split && keep_part_of(candidate.functions, candidate.origin, rows)))
      keep(candidate.subject, candidate.origin, judgement);

    const Observed observed = observe(target_.profile(), judgement);
    shared_.tally.lock()->count_trial(candidate, judgement);
    shared_.guide.lock()->learn(trial, candidate, judgement, observed, now());
  }

  // The candidate keeps what it is given to look for leaks, since a hit needs that again.
  Judgement compare(Candidate& candidate, const Trial& trial,
                    std::span<const harness::Configuration> rows) {
    harness::Subject& subject = candidate.subject;
    const harness::Environment own = subject.environment;
    if (trial.looks_for_leaks && candidate.source != Source::Sweep)
      subject.environment.merge(harness::Environment(target_.info().to_find_leaks));
    harness::Oracle oracle(target_, {.limits = limits_for(candidate),
                                     .feedback = trial.wants_feedback,
                                     .blocks = *trial.blocks,
                                     .hasty = true});
    Judgement judgement = oracle.glance(subject, rows);
    if (judgement.reference().end != harness::End::CheckFailed || subject.environment == own)
      return judgement;
    // Where only the count looks for leaks, a cycle that is left at the end is one in every mode.
    subject.environment = own;
    return oracle.glance(subject, rows);
  }

  Judgement glance(const harness::Subject& subject, std::span<const harness::Configuration> rows) {
    return harness::Oracle(target_, {.limits = limits(), .hasty = true}).glance(subject, rows);
  }

  // Halves a batch that went wrong, down to the functions that do so alone. Returns false if
  // neither half does, as when it takes both to come to a limit on traces.
  bool keep_part_of(std::span<const std::string> functions, const triage::Origin& origin,
                    std::span<const harness::Configuration> rows) {
    if (functions.size() < 2) return false;
    bool has_kept = false;
    const std::size_t middle = functions.size() / 2;
    for (const auto half : {functions.first(middle), functions.subspan(middle)}) {
      const harness::Subject subject = {batch_of(half)};
      const Judgement judgement = glance(subject, rows);
      if (judgement.diverges() && !keep_part_of(half, origin, rows))
        keep(subject, origin, judgement);
      has_kept |= judgement.diverges();
    }
    return has_kept;
  }

  void probe(const Candidate& candidate, std::uint64_t seed) {
    const auto [checked, exposed] = probe_inferences(
        target_, candidate.fresh ? candidate.fresh->tree : syntax::parse(candidate.subject.script),
        seed, limits());
    const Judgement judgement = exposed ? glance(*exposed, target_.profile().matrix(*exposed))
                                        : Judgement{.runs = {{.outcome = checked}}};
    if (exposed && judgement.diverges()) keep(*exposed, candidate.origin, judgement);
    const auto tally = shared_.tally.lock();
    tally->count_trial(candidate, judgement);
    tally->counts().probed += candidate.programs();
  }

  void keep(const harness::Subject& subject, const triage::Origin& origin,
            const Judgement& divergence) {
    triage::HitStore::Kept kept = shared_.folder.hits().keep(
        target_.profile(), {subject, divergence.failing().configuration}, origin);
    if (kept.was_waiting) return;
    count(&Counts::hits);
    shared_.schedule.lock()->queue(std::move(kept.file));
  }

  triage::Progress on_progress() {
    return [this](triage::Step step) {
      const auto schedule = shared_.schedule.lock();
      schedule->set_step(number_, step);
      if (schedule->should_abandon(now(), is_late_)) throw Abandoned();
    };
  }

  void seek_flips() {
    const support::Stopwatch stopwatch;
    try {
      const bool were_any = shared_.pipeline.seek_put_off_flips(target_, on_progress());
      shared_.schedule.lock()->end_flips(were_any, stopwatch.elapsed());
      if (were_any) announce(std::nullopt);
    } catch (const Abandoned&) {
      return;  // the next run seeks them again
    }
  }

  void take_up(const WaitingHit& task) {
    const support::Stopwatch stopwatch;
    const std::filesystem::path& file = task.file;
    triage::StoredHit hit;
    std::unique_lock lock(shared_.announcing);
    const bool is_sound =
        shared_.folder.salvage().read(file, [&] { hit = triage::StoredHit::load(file); });
    lock.unlock();
    try {
      if (is_sound) process(hit, task);
    } catch (const Abandoned&) {
      shared_.schedule.lock()->queue(file);
    } catch (const support::Interrupted&) {
      shared_.schedule.lock()->queue(file);  // and the schedule has nothing more
    }
    shared_.schedule.lock()->end_reduction(task, stopwatch.elapsed());
  }

  void process(const triage::StoredHit& stored, const WaitingHit& task) {
    const Counts total = shared_.status().total;
    triage::Hit hit(target_, stored,
                    glance_at(stored, target_, {.limits = limits(), .hasty = true}),
                    {.limits = limits(),
                     .baseline = baseline_.get(),
                     .previous = previous_.get(),
                     .on_progress = on_progress(),
                     .lookalike_waits = !task.is_lookalike,
                     // Most are the same bug showing in another way.
                     .on_other_bug =
                         [this](const reducers::OtherBug& other) {
                           shared_.folder.hits().keep_other(target_.profile(), other);
                         },
                     .programs_before = total.programs,
                     .seconds_before = total.seconds});
    if (is_late_ && !hit.is_introduced()) return;
    const triage::Disposition disposition = shared_.pipeline.process(hit);

    using enum triage::Disposition::Kind;
    switch (disposition.kind) {
      case Surplus: throw Abandoned();
      case Lookalike:
        return shared_.schedule.lock()->queue_lookalike(stored.file, disposition.name);
      case Unjudged: return shared_.schedule.lock()->leave_for(stored.found_on());
      case Refuted:
        return shared_.tally.lock()->refute_hit(!shared_.pipeline.is_from_earlier_run(stored));
      case Inherited: return count(&Counts::inherited);
      case Known: count(&Counts::known); break;
      case Repeat: count(&Counts::repeats); break;
      case New: break;
    }
    count(disposition.was_recognised ? &Counts::explained : &Counts::reduced);
    if (!disposition.was_recognised) announce(disposition.finding);
  }

  // A new witness may have joined two findings, so their number can change without a new one.
  void announce(const std::optional<triage::StoredFinding>& finding) {
    const std::lock_guard lock(shared_.announcing);
    const std::size_t findings = shared_.pipeline.findings().size();
    shared_.schedule.lock()->set_findings(findings);
    if (!finding) return;
    shared_.schedule.lock()->count_new_finding(now(), finding->is_newly_introduced());
    const Status status = shared_.status();
    shared_.tally.lock()->save(status);
    shared_.options.on_finding(*finding);
  }

  unsigned number_;
  harness::Target& target_;
  std::unique_ptr<harness::Target> baseline_;
  std::unique_ptr<harness::Target> previous_;
  Shared& shared_;
  bool is_late_ = false;  // see WaitingHit
};

}  // namespace

void run_job(unsigned number, harness::Target& target, Shared& shared) {
  Job(number, target, shared).run();
}

}  // namespace offtrace::fuzz
