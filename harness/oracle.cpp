#include "harness/oracle.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/tuning.h"

namespace offtrace::harness {
namespace {

using support::Seconds;

Reason reason_for(End end) {
  switch (end) {
    case End::SyntaxError: return Reason::SyntaxError;
    case End::Unsupported: return Reason::Unsupported;
    case End::Contained: return Reason::Contained;
    case End::Unavailable: return Reason::JitUnavailable;
    case End::CheckFailed:
    case End::Crashed: return Reason::ReferenceCrashed;
    default: return Reason::LimitExceeded;
  }
}

Doubt doubt_about(const Outcome& outcome) {
  return {reason_for(outcome.end), outcome.message, outcome.line};
}

Doubt unstable_reference(const Outcome& again) {
  if (is_limit(again.end)) return doubt_about(again);
  return {Reason::Nondeterministic, "two runs in the interpreter differ"};
}

Doubt not_repeated(const Run& suspect) {
  return {Reason::NotRepeated,
          fmt::format("{} differed once, but not when run again", describe(suspect.configuration))};
}

void give_up(Judgement& judgement, const Doubt& doubt) {
  judgement.verdict = Verdict::Inconclusive;
  judgement.reason = doubt.reason;
  judgement.detail = doubt.detail;
  judgement.line = doubt.line;
}

std::string explain(const Outcome& reference, const Run& run) {
  const Outcome& outcome = run.outcome;
  if (run.difference == Kind::Hang) {
    return fmt::format("the interpreter finishes, but this run does not: {}", outcome.message);
  }
  if (run.difference == Kind::Diagnostic) return "only the warnings differ";
  if (outcome.end != End::Finished) return outcome.message;
  if (outcome.output != reference.output) return "the output differs";
  return fmt::format("the exit status is {}, not {}", outcome.exit_code, reference.exit_code);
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

}  // namespace

std::optional<Kind> difference(const Outcome& reference, const Outcome& outcome) {
  if (outcome.end == End::Unavailable || same_behaviour(reference, outcome)) return std::nullopt;
  if (outcome.end == End::Crashed) return Kind::Crash;
  if (outcome.end == End::CheckFailed) return Kind::Check;
  if (is_limit(outcome.end)) return Kind::Hang;
  const bool same_but_for_warnings =
      outcome.end == reference.end && outcome.exit_code == reference.exit_code &&
      without_diagnostics(outcome.output) == without_diagnostics(reference.output);
  return same_but_for_warnings ? Kind::Diagnostic : Kind::Output;
}

bool Judgement::jit_ran() const {
  return std::any_of(runs.begin(), runs.end(), [](const Run& run) { return run.outcome.jit.ran; });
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

Outcome Oracle::run_reference(const Subject& subject) {
  return target_.run(subject, {}, {.limits = options_.limits});
}

Judgement Oracle::compare(const Subject& subject, Outcome reference,
                          std::span<const Configuration> configurations) {
  Judgement judgement;
  judgement.runs.push_back({.outcome = std::move(reference)});
  if (judgement.reference().end != End::Finished) {
    give_up(judgement, doubt_about(judgement.reference()));
    return judgement;
  }
  std::optional<Doubt> doubt;
  for (const Configuration& configuration : configurations) {
    judgement.runs.push_back(run_against(subject, judgement.reference(), configuration,
                                         {.feedback = options_.feedback}));
    const Run& run = judgement.runs.back();
    if (run.outcome.end == End::Unavailable && !doubt) doubt = doubt_about(run.outcome);
    // A hang is slow to wait for, and a mere difference in warnings may hide a graver one.
    if (run.difference == Kind::Hang) break;
    if (run.difference && run.difference != Kind::Diagnostic && !options_.exhaustive) break;
  }
  if (blame(judgement)) return judgement;
  if (!doubt) doubt = target_.doubt(subject, judgement.reference(), nullptr, options_.limits);
  if (doubt) give_up(judgement, *doubt);
  return judgement;
}

Run Oracle::run_against(const Subject& subject, const Outcome& reference,
                        const Configuration& configuration, RunOptions options) {
  options.limits = options_.limits;
  options.limits.max_steps = tuning::kStepFactor * reference.steps + tuning::kSpareSteps;
  options.limits.timeout = tuning::kTimeFactor * reference.elapsed + tuning::kTimeToCompile;
  if (options.fresh_process) options.limits.timeout += tuning::kTimeToStart;
  Run run{configuration, target_.run(subject, configuration, options)};
  run.difference = difference(reference, run.outcome);
  return run;
}

Judgement Oracle::confirm(const Subject& subject, Judgement suspicion) {
  while (suspicion.diverges()) {
    Run& suspect = suspicion.runs[suspicion.failing_index];
    const std::optional<Doubt> doubt = challenge(subject, suspicion.reference(), suspect);
    if (!doubt) {
      suspicion.kind = *suspect.difference;
      suspicion.detail = explain(suspicion.reference(), suspect);
      break;
    }
    // One run that does not repeat leaves the others to try. Any other doubt covers them all.
    if (doubt->reason == Reason::NotRepeated) suspect.difference.reset();
    if (doubt->reason != Reason::NotRepeated || !blame(suspicion)) give_up(suspicion, *doubt);
  }
  return suspicion;
}

// Looks for any explanation of a difference other than a bug.
std::optional<Doubt> Oracle::challenge(const Subject& subject, const Outcome& reference,
                                       Run& suspect) {
  // No program has a right to crash the engine, whatever else it does.
  if (suspect.difference == Kind::Crash || suspect.difference == Kind::Check) {
    return repeat_afresh(subject, reference, suspect);
  }
  if (auto doubt = target_.doubt(subject, reference, &suspect, options_.limits)) return doubt;
  if (suspect.outcome.end != End::TimeLimit) {
    if (auto doubt = repeat_in_turns(subject, reference, suspect)) return doubt;
  }
  // With errors hidden, running out of memory shows only as the status of a fatal error.
  if (is_limit(suspect.outcome.end) || suspect.outcome.exit_code == 255 ||
      reference.exit_code == 255) {
    if (auto doubt = check_headroom(subject, reference)) return doubt;
  }
  return repeat_afresh(subject, reference, suspect);
}

// Modes differ a little in the memory and stack that they use, which matters only near a limit.
std::optional<Doubt> Oracle::check_headroom(const Subject& subject, const Outcome& reference) {
  Limits halved = options_.limits;
  halved.max_memory /= 2;
  halved.max_depth /= 2;
  if (same_behaviour(reference, target_.run(subject, {}, {.limits = halved}))) return std::nullopt;
  return Doubt{Reason::LimitExceeded, "the program comes close to the limit on memory or depth"};
}

// Taking turns exposes both chance and a slow change, such as the clock's.
std::optional<Doubt> Oracle::repeat_in_turns(const Subject& subject, const Outcome& reference,
                                             const Run& suspect) {
  Seconds spent{};
  for (int turn = 0; turn < tuning::kMostTurns && spent < tuning::kTimeForTurns; ++turn) {
    const Outcome again = run_reference(subject);
    if (!same_behaviour(reference, again)) return unstable_reference(again);
    // The wrong value may be another each time, as when it is an address.
    const Run run = run_against(subject, reference, suspect.configuration, {});
    if (!run.difference) return not_repeated(suspect);
    spent += again.elapsed + run.outcome.elapsed;
  }
  return std::nullopt;
}

// What is reported is what a fresh process did, so that the user can see the same.
std::optional<Doubt> Oracle::repeat_afresh(const Subject& subject, const Outcome& reference,
                                           Run& suspect) {
  const bool crashed = suspect.difference <= Kind::Check;
  for (int attempt = 0; attempt < tuning::kFreshAttempts; ++attempt) {
    const Outcome again =
        target_.run(subject, {}, {.limits = options_.limits, .fresh_process = true});
    const bool stable = same_behaviour(reference, again);
    if (!stable && !(crashed && again.end == End::Finished)) return unstable_reference(again);
    Run run = run_against(subject, again, suspect.configuration, {.fresh_process = true});
    if (!run.difference || (crashed && run.difference > Kind::Check)) continue;
    run.outcome.features = std::move(suspect.outcome.features);
    run.outcome.trace_log = std::move(suspect.outcome.trace_log);
    suspect = std::move(run);
    return std::nullopt;
  }
  return not_repeated(suspect);
}

}  // namespace offtrace::harness
