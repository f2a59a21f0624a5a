#include "harness/oracle.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/commands.h"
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
  if (outcome.files != reference.files) return "the written files differ";
  if (outcome.exit_code == reference.exit_code) return "standard error differs";
  return fmt::format("the exit status is {}, not {}", outcome.exit_code, reference.exit_code);
}

// Whether each run parts from the reference at the same line. Among many lines that seldom vary,
// some always do, but not the same ones.
bool part_alike(const std::vector<Outcome>& outcomes, const Noise& noise) {
  const std::optional<Parting> first = noise.parting(outcomes.front());
  return first && std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
           const std::optional<Parting> parting = noise.parting(outcome);
           return parting && parting->channel == first->channel && parting->line == first->line;
         });
}

void uphold(Judgement& judgement, const Noise& noise) {
  const Run& failing = judgement.failing();
  judgement.kind = *failing.difference;
  judgement.detail = explain(judgement.reference(), failing);
  judgement.parting = noise.parting(failing.outcome);
  judgement.is_noisy = !noise.is_empty();
  judgement.noisy_lines = noise.lines();
  for (Run& run : judgement.runs) {
    if (run.difference > Kind::Check && !noise.parting(run.outcome)) run.difference.reset();
  }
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
      outcome.files == reference.files &&
      without_diagnostics(outcome.output) == without_diagnostics(reference.output) &&
      (!outcome.has_own_errors() || outcome.errors == reference.errors);
  return same_but_for_warnings ? Kind::Diagnostic : Kind::Output;
}

RunCount count_runs(const TargetProfile& profile) {
  const std::size_t each_once = 1 + profile.matrix({}).size();
  // A variant, and then the reference and the suspect again.
  return {each_once, each_once + 3};
}

Judgement Judgement::inconclusive(const Doubt& doubt) {
  Judgement judgement;
  give_up(judgement, doubt);
  return judgement;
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

bool Oracle::is_right_afresh(const Subject& subject, const Outcome& reference,
                             const Configuration& configuration, int processes) {
  for (int count = 0; count < processes && !has_side_effects(); ++count) {
    if (run_against(subject, reference, configuration,
                    {.fresh_process = true, .counts_traces = false})
            .difference)
      return false;
  }
  return true;
}

Outcome Oracle::run_reference(const Subject& subject) {
  announce({});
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
                                         {.feedback = options_.feedback, .blocks = options_.blocks},
                                         options_.hasty));
    const Run& run = judgement.runs.back();
    if (run.outcome.end == End::Unavailable && !doubt) doubt = doubt_about(run.outcome);
    // A hang is slow to wait for, and a mere difference in warnings may hide a graver one.
    if (run.difference == Kind::Hang || (run.difference && has_side_effects())) break;
    if (run.difference && run.difference != Kind::Diagnostic && !options_.exhaustive) break;
  }
  if (!blame(judgement) && doubt) give_up(judgement, *doubt);
  return judgement;
}

// Only a fork server's child keeps its own time, which a busy machine does not hurry. And a program
// that has a place may include any amount of code.
bool Oracle::can_hurry(const Subject& subject) {
  return !subject.place && target_.instrumentation() != nullptr;
}

Seconds Oracle::time_to_compile(const Subject& subject, bool hasty) {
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
  if (options.fresh_process) options.limits.timeout += tuning::kTimeToStart;
  announce(configuration);
  Run run{configuration, target_.run(subject, configuration, options)};
  run.difference = difference(reference, run.outcome);
  return run;
}

Judgement Oracle::confirm(const Subject& subject, Judgement suspicion) {
  if (suspicion.diverges()) suspicion = sift(subject, std::move(suspicion));
  if (suspicion.verdict != Verdict::Agree) return suspicion;
  std::optional<Doubt> doubt =
      subject.is_command ? failure_of_command(suspicion.reference()) : std::nullopt;
  if (!doubt) doubt = target_.doubt_agreement(subject, suspicion.reference(), options_.limits);
  if (doubt) give_up(suspicion, *doubt);
  return suspicion;
}

Judgement Oracle::sift(const Subject& subject, Judgement suspicion) {
  // A run that is explained away leaves the others to try, with the noise that has been found.
  Noise noise(suspicion.reference());
  std::optional<Doubt> first_doubt;
  do {
    Run& suspect = suspicion.runs[suspicion.failing_index];
    if (suspect.difference <= Kind::Check || noise.parting(suspect.outcome)) {
      const std::optional<Doubt> doubt = challenge(subject, suspicion.reference(), suspect, noise);
      if (!doubt) {
        uphold(suspicion, noise);
        return suspicion;
      }
      if (!first_doubt) first_doubt = doubt;
    }
    suspect.difference.reset();
  } while (blame(suspicion));
  if (subject.is_command && differ_only_in_measurements(suspicion.runs))
    return {.detail = "lines that report time or memory were left out",
            .runs = std::move(suspicion.runs)};
  give_up(suspicion, first_doubt.value());
  return suspicion;
}

// Looks for any explanation of a difference other than a bug.
std::optional<Doubt> Oracle::challenge(const Subject& subject, const Outcome& reference,
                                       Run& suspect, Noise& noise) {
  // No program has a right to crash the engine, whatever else it does.
  if (suspect.difference <= Kind::Check) return repeat_afresh(subject, suspect, noise);
  for (const Variant& variant : target_.variants(subject, reference, suspect, options_.limits)) {
    if (variant.outcome) noise.add(*variant.outcome);
    if (!variant.outcome || !noise.parting(suspect.outcome)) return variant.doubt;
  }
  // With errors hidden, running out of memory shows only as the status of a fatal error.
  const bool may_be_at_limit = is_limit(suspect.outcome.end) || suspect.outcome.exit_code == 255 ||
                               reference.exit_code == 255;
  if (has_side_effects()) {
    if (suspect.outcome.end == End::MemoryLimit) return doubt_about(suspect.outcome);
    return repeat_afresh(subject, suspect, noise);
  }
  const bool timed_out = suspect.outcome.end == End::TimeLimit;
  if (!timed_out) {
    if (auto doubt = repeat_in_turns(subject, reference, suspect, noise)) return doubt;
  }
  if (may_be_at_limit) {
    if (auto doubt = check_headroom(subject, reference, noise)) return doubt;
  }
  if (auto doubt = repeat_afresh(subject, suspect, noise)) return doubt;
  // Given its time, the run may have ended with another difference, which has yet to be repeated.
  if (timed_out && suspect.outcome.end != End::TimeLimit)
    return challenge(subject, reference, suspect, noise);
  return std::nullopt;
}

// Modes differ a little in the memory and stack that they use, which matters only near a limit.
std::optional<Doubt> Oracle::check_headroom(const Subject& subject, const Outcome& reference,
                                            const Noise& noise) {
  Limits halved = options_.limits;
  halved.max_memory /= 2;
  halved.max_depth /= 2;
  const Outcome cramped = target_.run(subject, {}, {.limits = halved});
  if (cramped.end == reference.end && !noise.parting(cramped)) return std::nullopt;
  return Doubt{Reason::LimitExceeded, "the program comes close to the limit on memory or depth"};
}

// Taking turns exposes both chance and a slow change, such as the clock's.
std::optional<Doubt> Oracle::repeat_in_turns(const Subject& subject, const Outcome& reference,
                                             const Run& suspect, Noise& noise) {
  std::vector<Outcome> wrong = {suspect.outcome};
  std::optional<Doubt> unsteady;
  Seconds spent{};
  // A program that has varied once gets more turns, to show all its lines that can.
  for (int turn = 0; unsteady ? turn < tuning::kRunsForChance && spent < tuning::kTimeForChance
                              : turn < tuning::kMostTurns && spent < tuning::kTimeForTurns;
       ++turn) {
    const Outcome again = run_reference(subject);
    if (!same_behaviour(reference, again)) {
      unsteady = unstable_reference(again);
      noise.add(again);
      if (!noise.parting(suspect.outcome)) return unsteady;
    }
    // The wrong value may be another each time, as when it is an address.
    wrong.push_back(run_against(subject, reference, suspect.configuration, {}).outcome);
    if (!noise.parting(wrong.back())) return unsteady.value_or(not_repeated(suspect));
    spent += again.elapsed + wrong.back().elapsed;
  }
  return unsteady && !part_alike(wrong, noise) ? unsteady : std::nullopt;
}

// What is reported is what a fresh process did, with no log, so that the user can see the same.
std::optional<Doubt> Oracle::repeat_afresh(const Subject& subject, Run& suspect, Noise& noise) {
  const bool crashed = suspect.difference <= Kind::Check;
  for (int attempt = 0; attempt < (has_side_effects() ? 1 : tuning::kFreshAttempts); ++attempt) {
    const Outcome again =
        target_.run(subject, {}, {.limits = options_.limits, .fresh_process = true});
    if (again.end != End::Finished) return unstable_reference(again);
    if (!crashed && noise.parting(again)) {
      noise.add(again);
      if (!noise.parting(suspect.outcome)) return unstable_reference(again);
    }
    Run run = run_against(subject, again, suspect.configuration,
                          {.fresh_process = true, .counts_traces = false});
    if (!run.difference || (crashed ? run.difference > Kind::Check : !noise.parting(run.outcome)))
      continue;
    if (!crashed && has_side_effects() && !part_alike({suspect.outcome, run.outcome}, noise))
      continue;
    run.outcome.jit = suspect.outcome.jit;
    run.outcome.features = std::move(suspect.outcome.features);
    // The log would hide a difference in standard error.
    if (run.outcome.errors == again.errors)
      run.outcome.trace_log = std::move(suspect.outcome.trace_log);
    suspect = std::move(run);
    return std::nullopt;
  }
  return not_repeated(suspect);
}

}  // namespace offtrace::harness
