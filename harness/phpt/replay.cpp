#include "harness/phpt/replay.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.h"
#include "harness/phpt/hit_file.h"

namespace offtrace::harness {
namespace {

// The runner reads standard error and the output as one, in the order in which they were written.
std::string merged_output(const Subject& subject, const Run& run, Target& target,
                          const Limits& limits) {
  if (run.outcome.errors.empty() || !run.outcome.has_own_errors()) return run.outcome.output;
  // Another run would have side effects. Most tests end with what they write there.
  if (target.info().has_side_effects) return run.outcome.output + run.outcome.errors;
  return target
      .run(subject, run.configuration,
           {.limits = limits, .counts_traces = false, .merges_errors = true})
      .output;
}

// A test of opcache itself expects what the interpreter alone does not print. It may turn opcache
// on in a php of its own.
bool passes_as_written(const Admission& admission, const Judgement& judgement,
                       const Expectation& expectation, Target& target, const Limits& limits) {
  const std::optional<Configuration> own = target.profile().as_written(admission.subject);
  Configuration configuration = own.value_or(Configuration());
  // A pass with opcache off says nothing of a mode that goes wrong.
  const bool tells = own && (own->mode != Mode::Interpreter || !judgement.diverges());
  if (!tells && !judgement.reference().has_children) return false;
  configuration.ini.insert(admission.needed_jit.begin(), admission.needed_jit.end());
  // What php prints as it starts up is a part of the output, and may be all of it.
  const Outcome outcome = target.run(admission.subject, configuration,
                                     {.limits = limits,
                                      .fresh_process = true,
                                      .counts_traces = false,
                                      .merges_errors = true,
                                      .as_written = true});
  return (outcome.end == End::Finished || outcome.end == End::NotStarted || outcome.has_told_why) &&
         expectation.is_met_by(outcome.output);
}

// A pattern can allow for what varies from run to run, which the oracle cannot judge. And a test
// may be about the very limit or bad setting that leaves the oracle in doubt.
template <typename PrintedBy>
bool varies_within_expectation(const Judgement& judgement, const Expectation& expectation,
                               PrintedBy printed_by) {
  return (judgement.reason == Reason::Nondeterministic ||
          judgement.reason == Reason::InspectsEngine || judgement.reason == Reason::LimitExceeded ||
          judgement.reason == Reason::SettingsRefused || judgement.reason == Reason::FailsAnyway) &&
         std::ranges::all_of(judgement.runs, [&](const Run& run) {
           return (run.outcome.end == End::Finished || run.outcome.has_told_why) &&
                  expectation.is_met_by(printed_by(run));
         });
}

// As if the entry had no known failures.
Replayed assess(const Admission& admission, const Judgement& judgement,
                const std::optional<Expectation>& expectation, bool expectation_binds,
                Target& target, const Limits& limits) {
  const auto printed_by = [&](const Run& run) {
    return merged_output(admission.subject, run, target, limits);
  };
  const Outcome& reference = judgement.reference();
  const std::string printed = expectation ? printed_by(judgement.runs.front()) : "";
  const bool as_expected = !expectation || expectation->is_met_by(printed);
  if (!as_expected && !(judgement.diverges() && judgement.kind <= Kind::Check) &&
      passes_as_written(admission, judgement, *expectation, target, limits))
    return {Status::Passed, "it expects what opcache does, and passes with its own settings"};
  if (judgement.diverges()) {
    return {Status::Regressed,
            fmt::format("{} in {}: {}", name_of(judgement.kind),
                        describe(judgement.failing().configuration), judgement.detail)};
  }
  if (reference.end == End::Crashed || reference.end == End::CheckFailed) {
    return {Status::Regressed, "the interpreter fails: " + reference.message};
  }

  if (reference.end == End::SyntaxError) {
    if (expectation && as_expected && !reference.output.empty()) return {};
    return {expectation_binds ? Status::Regressed : Status::Skipped, reference.message};
  }
  if (reference.end == End::Finished && !as_expected && expectation_binds) {
    return {Status::Regressed, "in the interpreter, " + expectation->describe_miss(printed)};
  }
  if (judgement.verdict == Verdict::Agree) {
    // The expectation may hold a token that the oracle has left out. The audit can change such a
    // one.
    for (const Run& run : judgement.runs) {
      if (!expectation || !as_expected || run.outcome.audit ||
          same_behaviour(reference, run.outcome))
        continue;
      if (const std::string output = printed_by(run); !expectation->is_met_by(output))
        return {Status::Regressed, fmt::format("in {}, {}", describe(run.configuration),
                                               expectation->describe_miss(output))};
    }
    return {Status::Passed,
            as_expected ? "" : "this version prints otherwise, but its modes agree"};
  }
  // Only its own php may have opcache on, and so show the bug that it is about.
  if (expectation && as_expected && reference.has_children && !judgement.differences.empty() &&
      !passes_as_written(admission, judgement, *expectation, target, limits))
    return {Status::Regressed, "it fails with the settings that it gives its own php"};
  if (judgement.reason == Reason::JitUnavailable && reference.end == End::Finished && expectation &&
      target.info().jit_problem.empty())
    return {Status::Passed, "its own settings keep the JIT off"};
  if (expectation && varies_within_expectation(judgement, *expectation, printed_by)) return {};
  return {Status::Inconclusive, fmt::format("{}: {}", name_of(judgement.reason), judgement.detail)};
}

Replayed replay_on(const Input& entry, Target& target, const Limits& limits) {
  const Marks marks = marks_of(entry);
  if (marks.skips(target.info())) {
    return {Status::Skipped, "it is marked so for this target"};
  }
  const Admission admission = admit(entry.subject, entry.test, target, limits);
  if (const std::optional<Doubt>& obstacle = admission.obstacle) {
    if (obstacle->reason == Reason::Skipped) return {Status::Skipped, obstacle->detail};
    return {Status::Inconclusive,
            fmt::format("{}: {}", name_of(obstacle->reason), obstacle->detail)};
  }
  const Subject& subject = admission.subject;
  if (!subject.is_lone_script() && !target.info().has_whole_language)
    return {Status::Skipped, fmt::format("--ARGS--, --ENV-- and --STDIN-- are not supported on {}",
                                         target.info().name)};
  std::optional<Expectation> expectation;
  if (entry.test && !is_hit(*entry.test)) expectation.emplace(*entry.test);

  const auto try_once = [&](Admission admitted) {
    Judgement judgement = admitted.judge(target, {.limits = limits, .exhaustive = true});
    Replayed replayed = assess(admitted, judgement, expectation,
                               marks.expectation_binds(target.info()), target, limits);
    replayed.judgement = std::move(judgement);
    return replayed;
  };
  Replayed replayed = try_once(admission);
  if (replayed.status == Status::Regressed && admission.is_flaky) replayed = try_once(admission);
  // A test may wait for a timer, which a pinned clock outruns.
  if (replayed.status == Status::Regressed && !replayed.judgement.diverges() &&
      !target.info().has_side_effects) {
    Admission unpinned = admission;
    unpinned.subject.has_real_clock = true;
    replayed = try_once(unpinned);
  }
  replayed.subject = subject;
  if (admission.is_expected_to_fail || marks.known_to_fail(target.info())) {
    const bool sees_the_engine = replayed.status == Status::Inconclusive &&
                                 replayed.judgement.reason == Reason::InspectsEngine;
    if (replayed.status == Status::Regressed || sees_the_engine)
      replayed.status = Status::KnownFailure;
    if (replayed.status == Status::Passed) replayed.status = Status::NowFixed;
  }
  return replayed;
}

}  // namespace

std::string miss_in_every_run(const Admission& admission, const std::optional<Phpt>& test,
                              const Judgement& judgement, Target& target, const Limits& limits) {
  if (!test || !Expectation::is_in(*test) || judgement.runs.size() < 2) return {};
  const Expectation expectation(*test);
  const auto printed_by = [&](const Run& run) {
    return merged_output(admission.subject, run, target, limits);
  };
  if (std::ranges::any_of(judgement.runs,
                          [&](const Run& run) { return expectation.is_met_by(printed_by(run)); }))
    return {};
  return expectation.describe_miss(printed_by(judgement.runs.front()));
}

Replayed replay(const Input& entry, Target& target, Target* baseline, const Limits& limits) {
  const auto passes = [](Status status) {
    return status == Status::Passed || status == Status::NowFixed;
  };
  Replayed replayed = replay_on(entry, target, limits);
  if (baseline == nullptr || passes(replayed.status) || replayed.status == Status::Skipped)
    return replayed;
  const Replayed before = replay_on(entry, *baseline, limits);
  const Judgement& judgement = replayed.judgement;
  // What did not repeat is left to the oracle, and cannot be held against a change.
  const bool is_unsteady =
      replayed.status == Status::Inconclusive && judgement.reason == Reason::NotRepeated;
  const auto fails_there_too = [&] {
    if (replayed.status == Status::Inconclusive) return !passes(before.status);
    // One that skips the entry, or cannot parse it, has not tried.
    if (before.judgement.runs.empty() || (before.judgement.reference().end == End::SyntaxError &&
                                          judgement.reference().end != End::SyntaxError))
      return false;
    if (!judgement.diverges())
      return before.status == Status::Regressed || before.status == Status::KnownFailure;
    return before.judgement.diverges() || is_wrong_on(*baseline, before.subject, judgement, limits);
  };
  if (!is_unsteady && !fails_there_too()) {
    if (replayed.status == Status::KnownFailure) replayed.status = Status::Regressed;
  } else {
    replayed.status = Status::KnownFailure;
    replayed.detail += is_unsteady ? "" : "; the baseline does not pass it either";
  }
  return replayed;
}

}  // namespace offtrace::harness
