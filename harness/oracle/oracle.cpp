#include "harness/oracle/oracle.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/oracle/challenge.h"
#include "harness/oracle/evidence.h"
#include "harness/tuning.h"

namespace offtrace::harness {
namespace {

using support::Seconds;

std::string explain(const Outcome& reference, const Run& run) {
  const Outcome& outcome = run.outcome;
  if (run.difference == Kind::Hang) {
    return fmt::format("the interpreter finishes, but this run does not: {}", outcome.message);
  }
  if (run.difference == Kind::Diagnostic) return "only the warnings differ";
  if (outcome.end != End::Finished) return outcome.message;
  if (outcome.output != reference.output) return "the output differs";
  if (outcome.files != reference.files) return "the written files differ";
  if (outcome.sent != reference.sent) return "what it sends to a server differs";
  if (outcome.fatal_errors != reference.fatal_errors) return "the fatal errors differ";
  if (outcome.replies != reference.replies) return "the statuses of the replies differ";
  if (outcome.exit_code == reference.exit_code) return "standard error differs";
  return fmt::format("the exit status is {}, not {}", outcome.exit_code, reference.exit_code);
}

// The function JIT compiles each file by itself, so the audit's own code matters least there.
const Configuration* row_to_audit(std::span<const Configuration> rows) {
  const auto found = std::ranges::find(rows, Mode::Function, &Configuration::mode);
  return found != rows.end() ? &*found : rows.empty() ? nullptr : &rows.back();
}

// Makes the gravest difference the verdict, and of equals the first. Returns false without one.
bool blame(Judgement& judgement) {
  const Run* gravest = nullptr;
  for (const Run& run : judgement.runs) {
    if (run.difference && (gravest == nullptr || run.difference < gravest->difference)) {
      gravest = &run;
    }
  }
  if (gravest == nullptr) return false;
  judgement.verdict = Verdict::Diverge;
  judgement.failing_index = gravest - judgement.runs.data();
  judgement.kind = *gravest->difference;
  judgement.detail = explain(judgement.reference(), *gravest);
  judgement.line = gravest->outcome.line;
  return true;
}

Judgement concluded(Judgement judgement) {
  if (blame(judgement)) return judgement;
  const auto unfinished = std::ranges::find_if(
      judgement.runs, [](const Run& run) { return run.outcome.end != End::Finished; });
  if (unfinished != judgement.runs.end()) judgement.give_up(doubt_about(unfinished->outcome));
  return judgement;
}

}  // namespace

std::optional<Kind> difference(const Outcome& reference, const Outcome& outcome) {
  if (outcome.end == End::Unavailable || outcome.end == End::NotStarted ||
      same_behaviour(reference, outcome))
    return std::nullopt;
  if (outcome.end == End::Crashed) return Kind::Crash;
  // Where a program comes to php's limits is no part of its meaning, but it may not crash there.
  if (reference.is_at_own_limit()) return std::nullopt;
  if (outcome.end == End::CheckFailed) return Kind::Check;
  if (is_limit(outcome.end)) return Kind::Hang;
  const bool same_but_for_warnings =
      outcome.end == reference.end && outcome.exit_code == reference.exit_code &&
      outcome.files == reference.files && outcome.sent == reference.sent &&
      outcome.replies == reference.replies && outcome.fatal_errors == reference.fatal_errors &&
      without_diagnostics(outcome.output) == without_diagnostics(reference.output) &&
      (!outcome.has_own_errors() || outcome.errors == reference.errors);
  return same_but_for_warnings ? Kind::Diagnostic : Kind::Output;
}

RunCount count_runs(const TargetProfile& profile) {
  const std::size_t each_once = 1 + profile.matrix({}).size();
  return {each_once, each_once + kRealRunsToChallenge};
}

Judgement Judgement::inconclusive(const Doubt& doubt) {
  Judgement judgement;
  judgement.give_up(doubt);
  return judgement;
}

void Judgement::give_up(const Doubt& doubt) {
  verdict = Verdict::Inconclusive;
  reason = doubt.reason;
  detail = doubt.detail;
  line = doubt.line;
}

bool Judgement::jit_ran() const {
  return std::ranges::any_of(runs, [](const Run& run) { return run.outcome.jit.ran; });
}

Judgement Oracle::judge(const Subject& subject) {
  return judge(subject, target_.profile().matrix(subject));
}

Judgement Oracle::judge(const Subject& subject, std::span<const Configuration> configurations) {
  return confirm(subject, glance(subject, configurations));
}

Judgement Oracle::glance(const Subject& subject, std::span<const Configuration> configurations) {
  return compare(subject, run_reference(subject), configurations);
}

bool Oracle::is_right_afresh(const Subject& subject, const Outcome& reference,
                             const Configuration& configuration, int processes) {
  for (int count = 0; count < processes && !has_side_effects(); ++count) {
    const Run run = run_against(subject, reference, configuration,
                                {.fresh_process = true, .counts_traces = false});
    if (run.difference || run.outcome.end == End::NotStarted) return false;
  }
  return true;
}

void Oracle::announce(const Configuration& configuration) {
  if (options_.on_status)
    options_.on_status(fmt::format("run {}: {}", ++runs_, describe(configuration)));
}

Outcome Oracle::run_reference(const Subject& subject, bool afresh) {
  announce({});
  return target_.run(subject, {},
                     {.limits = options_.limits, .fresh_process = afresh || options_.is_timed});
}

Judgement Oracle::compare(const Subject& subject, Outcome reference,
                          std::span<const Configuration> configurations) {
  Judgement judgement;
  judgement.runs.push_back({.outcome = std::move(reference)});
  // To wait for the limit in every mode is too slow for glances by the thousand.
  if (judgement.reference().end == End::Finished ||
      (judgement.reference().is_at_own_limit() && !options_.hasty)) {
    judgement.untried.assign(configurations.begin(), configurations.end());
    run_untried(subject, judgement, options_.hasty);
  }
  return concluded(std::move(judgement));
}

Judgement Oracle::compare(const Outcome& reference, std::span<const Run> runs) {
  Judgement judgement;
  judgement.runs.emplace_back().outcome = reference;
  for (const Run& run : runs)
    judgement.runs.push_back({run.configuration, run.outcome, difference(reference, run.outcome)});
  return concluded(std::move(judgement));
}

// Up to the first difference that may be enough.
void Oracle::run_untried(const Subject& subject, Judgement& judgement, bool hasty) {
  const std::vector<Configuration> rows = std::exchange(judgement.untried, {});
  // A timed run is a process of its own, and too dear to make twice.
  const bool audits =
      (options_.exhaustive || options_.is_timed) && audit_in(judgement.runs) == nullptr;
  const Configuration* audited = audits ? row_to_audit(rows) : nullptr;
  for (auto row = rows.begin(); row != rows.end();) {
    judgement.runs.push_back(run_against(
        subject, judgement.reference(), *row,
        {.feedback = options_.feedback, .blocks = options_.blocks, .audits = &*row == audited},
        hasty));
    ++row;
    const std::optional<Kind> kind = judgement.runs.back().difference;
    // A hang is slow to wait for, and a mere difference in warnings may hide a graver one.
    if (kind == Kind::Hang || (kind && has_side_effects()) ||
        (kind && kind != Kind::Diagnostic && !options_.exhaustive))
      return judgement.untried.assign(row, rows.end());
  }
}

// Only a fork server's child keeps its own time, which a busy machine does not hurry. And a program
// that has a place may include any amount of code.
bool Oracle::can_hurry(const Subject& subject) {
  return !subject.place && target_.instrumentation() != nullptr;
}

Seconds Oracle::time_to_compile(const Subject& subject, bool hasty) {
  if (options_.time_to_compile) return *options_.time_to_compile;
  if (subject.is_command) return tuning::kTimeToCompile + tuning::kTimeToCompileApplication;
  if (!hasty || !can_hurry(subject)) return tuning::kTimeToCompile;
  return std::min<Seconds>(tuning::kTimeToCompile, tuning::kHastyTimeToCompile +
                                                       tuning::kTimeToCompileByte * subject.size());
}

Run Oracle::run_against(const Subject& subject, const Outcome& reference,
                        const Configuration& configuration, RunOptions options, bool hasty) {
  options.limits = options_.limits;
  options.limits.max_steps = tuning::kStepFactor * reference.steps + tuning::kSpareSteps;
  options.limits.timeout =
      tuning::kTimeFactor * reference.elapsed + time_to_compile(subject, hasty);
  options.fresh_process |= options_.is_timed;
  if (options.fresh_process) options.limits.timeout += tuning::kTimeToStart;
  // Another process could write into the middle of a line of the log.
  options.counts_traces &= !reference.has_children || options.feedback;
  announce(configuration);
  Run run{configuration, target_.run(subject, configuration, options)};
  run.difference = difference(reference, run.outcome);
  return run;
}

Judgement Oracle::sift(const Subject& subject, Judgement judgement) {
  if (!judgement.diverges()) return judgement;
  // The challenger holds on to the reference.
  judgement.runs.reserve(judgement.runs.size() + judgement.untried.size());
  Challenger challenger(*this, subject, judgement.reference());
  const Noise& noise = challenger.noise();
  std::optional<std::pair<std::size_t, Doubt>> first_doubt;
  // A run that is explained away leaves the others to try, with the noise that has been found.
  do {
    Run& suspect = judgement.runs[judgement.failing_index];
    // After a doubt no agreement is left to earn, so only evidence is worth more runs.
    if (!first_doubt || suspect.difference <= Kind::Check || noise.parting(suspect.outcome)) {
      const Challenger::Ruling ruling = challenger.challenge(suspect);
      if (ruling.standing == Challenger::Standing::Upheld) break;
      if (ruling.doubt && !first_doubt) first_doubt = {judgement.failing_index, *ruling.doubt};
    }
    suspect.difference.reset();
    judgement.verdict = Verdict::Agree;
    while (!blame(judgement) && !judgement.untried.empty())
      run_untried(subject, judgement, /*hasty=*/false);
  } while (judgement.diverges());

  if (judgement.diverges()) {
    judgement.kind = *judgement.failing().difference;
    judgement.detail = explain(judgement.reference(), judgement.failing());
    for (Run& run : judgement.runs) {
      if (&run != &judgement.failing() && run.difference > Kind::Check &&
          !noise.parting(run.outcome))
        run.difference.reset();
    }
  } else if (first_doubt) {
    judgement.failing_index = first_doubt->first;
    judgement.give_up(first_doubt->second);
  } else {
    judgement.detail.clear();
    judgement.line = 0;
  }
  if (judgement.verdict != Verdict::Agree)
    judgement.differences = challenger.differences_in(judgement.failing().outcome);
  judgement.not_compared = noise.left_out();
  judgement.is_noisy = !noise.is_empty();
  judgement.noisy_lines = noise.lines();
  return judgement;
}

// Only the tracing JIT tells, so it is run for this if it is not to be judged. Nothing counts the
// traces of children.
bool Oracle::got_hot(const Subject& subject, const Judgement& judgement) {
  if (judgement.reference().has_children) return true;
  for (const Run& run : judgement.runs) {
    if (run.configuration.mode == Mode::Tracing) return run.outcome.jit.ran;
  }
  const auto tracing = first_in_mode(target_.profile().matrix(subject), Mode::Tracing);
  return !tracing || judgement.verdict != Verdict::Agree ||
         run_against(subject, judgement.reference(), *tracing, {}).outcome.jit.ran;
}

Judgement Oracle::confirm(const Subject& subject, Judgement suspicion) {
  Judgement judgement = sift(subject, std::move(suspicion));
  std::vector<Run>& runs = judgement.runs;
  if (judgement.verdict == Verdict::Agree && target_.info().needs_audit && runs.size() > 1 &&
      audit_in(runs) == nullptr) {
    runs.back().outcome.audit =
        run_against(subject, judgement.reference(), runs.back().configuration, {.audits = true})
            .outcome.audit;
  }
  for (Omission& omission : omissions_in(subject, target_.profile(), runs))
    judgement.not_compared.push_back(std::move(omission));
  if (judgement.diverges()) return judgement;

  std::optional<Doubt> doubt =
      missing_evidence(subject, target_.info(), runs, [&] { return got_hot(subject, judgement); });
  if (judgement.verdict == Verdict::Agree && !doubt) {
    const std::optional<Run>& unpinned = judgement.with_real_clock;
    doubt = target_.doubt_agreement(
        subject, judgement.reference(), options_.limits,
        /*doubts_pins=*/!unpinned || !does_same_work(judgement.reference(), unpinned->outcome));
  }
  // An earlier row says more. But a glance that was not audited has not looked into the modes.
  const auto says_more = [&](Row row) {
    return row == Row::WorkDone || (row < row_of(judgement.reason) && audit_in(runs) != nullptr);
  };
  if (doubt && (judgement.verdict == Verdict::Agree || says_more(row_of(doubt->reason))))
    judgement.give_up(*doubt);
  return judgement;
}

bool is_wrong_on(Target& baseline, const Subject& subject, const Configuration& failing,
                 const Limits& limits) {
  std::vector<Configuration> rows = baseline.profile().matrix(subject);
  rows.insert(rows.begin(), baseline.profile().adopt(subject, failing));
  Oracle oracle(baseline, {.limits = limits});
  const Judgement judgement = oracle.sift(subject, oracle.glance(subject, rows));
  if (judgement.verdict != Verdict::Agree)
    return judgement.diverges() || judgement.reason == Reason::NotRepeated;
  // With noise, a difference in a single run says nothing.
  return !judgement.is_noisy && !oracle.is_right_afresh(subject, judgement.reference(),
                                                        rows.front(), tuning::kProcessesOfBaseline);
}

bool is_wrong_on(Target& baseline, const Subject& subject, const Judgement& divergence,
                 const Limits& limits) {
  const Run& failing = divergence.failing();
  const auto does_the_same = [&] {
    Oracle oracle(baseline, {.limits = limits});
    const Configuration same = baseline.profile().adopt(subject, failing.configuration);
    const Outcome there =
        oracle.run_against(subject, divergence.reference(), same, {}, /*hasty=*/true).outcome;
    // Another version's interpreter may do that too, and be right.
    return !is_limit(there.end) && same_behaviour(there, failing.outcome) &&
           same_behaviour(oracle.run_reference(subject), divergence.reference());
  };
  return (!baseline.info().has_side_effects && does_the_same()) ||
         is_wrong_on(baseline, subject, failing.configuration, limits);
}

}  // namespace offtrace::harness
