// Tests candidates against the original's symptom, within limits that shrink with the program.
#include "reducers/same_bug.h"

#include <algorithm>
#include <utility>

#include "engine/syntax/characters.h"
#include "reducers/tuning.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// The numbers in a warning change as the program shrinks.
std::string without_numbers(std::string_view text) {
  std::string kept;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const bool starts_word = index == 0 || text[index - 1] == ' ';
    if (starts_word && (syntax::is_digit(text[index]) || text[index] == '-')) {
      index = std::min(text.find(' ', index), text.size());
    } else {
      kept += text[index];
    }
  }
  return kept;
}

std::set<std::string> warnings_of(const harness::Outcome& outcome) {
  std::set<std::string> warnings;
  for (const harness::Diagnostic& diagnostic : harness::diagnostics_in(outcome.output)) {
    warnings.insert(without_numbers(diagnostic.text));
  }
  constexpr std::string_view kFatal = "\nFatal error: ";
  if (const std::size_t start = outcome.output.rfind(kFatal); start != std::string::npos) {
    const std::string_view rest = std::string_view(outcome.output).substr(start);
    warnings.insert(
        without_numbers(rest.substr(0, std::min(rest.find(" in "), rest.find('\n', 1)))));
  }
  return warnings;
}

// A wrong run can print far more than the reference, and must not pass for a hang for that.
std::uint64_t longest_output(const harness::Judgement& judgement) {
  std::size_t longest = 0;
  for (const harness::Run& run : judgement.runs) {
    if (!is_limit(run.outcome.end)) longest = std::max(longest, run.outcome.output.size());
  }
  return longest;
}

// The oracle waits a second for a hang, which is too long to spend on every success. A slow run
// that passes for one is caught when the result is confirmed.
bool runs_on(harness::Target& target, const Reproducer& candidate,
             const harness::Outcome& reference) {
  const harness::Limits limits = {
      .timeout = tuning::kLeastTime / 2 + 10 * reference.elapsed,
      .max_steps = tuning::kLeastSteps + tuning::kSlack * reference.steps};
  return target.run(candidate.subject, candidate.configuration, {.limits = limits}).end ==
         harness::End::TimeLimit;
}

// How it goes wrong for one who does not wait. A wrong run may also be a slow one.
std::optional<harness::Kind> kind_in_haste(harness::Target& target, const harness::Subject& subject,
                                           const harness::Judgement& divergence,
                                           const harness::Limits& limits) {
  harness::Oracle oracle(target, {.limits = limits, .hasty = true});
  if (!oracle.can_hurry(subject)) return std::nullopt;
  const harness::Judgement quick =
      oracle.compare(subject, divergence.reference(), {&divergence.failing().configuration, 1});
  return quick.diverges() ? std::optional(quick.kind) : std::nullopt;
}

}  // namespace

SameBug::SameBug(harness::Target& target, const harness::Subject& subject,
                 const harness::Judgement& divergence, const harness::Limits& limits, unsigned jobs)
    : jobs_{{&target}},
      original_limits_(limits),
      symptom_(divergence.symptom()),
      limits_(limits),
      confirmed_(divergence),
      symptoms_met_{symptom_} {
  const std::optional<harness::Kind> in_haste = kind_in_haste(target, subject, divergence, limits);
  hasty_ = in_haste == divergence.kind;
  times_out_ = divergence.failing().outcome.end == harness::End::TimeLimit ||
               (!hasty_ && in_haste == harness::Kind::Hang);
  if (!support::contains(subject.script, target.info().process_id))
    forbidden_ = target.info().process_id;
  while (jobs_.size() < jobs) jobs_.push_back({clones_.emplace_back(target.clone()).get()});
  tighten(divergence);
  if (symptom_.mode == harness::Mode::Optimizer) return;
  harness::Oracle oracle(target, {.limits = limits});
  for (const harness::Configuration& simpler : target.profile().matrix(subject)) {
    if (simpler.mode != harness::Mode::Optimizer) continue;
    harness::Judgement judgement = oracle.compare(subject, divergence.reference(), {&simpler, 1});
    if (is_noisy_) judgement = oracle.sift(subject, std::move(judgement));
    if (!judgement.diverges()) innocent_.push_back(simpler);
  }
}

void SameBug::set_baseline(const harness::Target& baseline) {
  for (Job& job : jobs_) job.baseline = baseline.clone();
}

bool SameBug::holds(const Reproducer& candidate, unsigned job) {
  harness::Limits limits = limits_;
  limits.timeout += tuning::kTimePerByte * candidate.subject.size();
  harness::Oracle oracle(*jobs_[job].target, {.limits = limits, .hasty = hasty_});
  harness::Judgement& last = jobs_[job].last;
  last = {};
  // A pass may have put it in the place of getmypid().
  if (!forbidden_.empty() && support::contains(candidate.subject.script, forbidden_)) return false;
  harness::Outcome reference = oracle.run_reference(candidate.subject);
  if (!is_sound(reference)) return false;
  if (times_out_ && runs_on(*jobs_[job].target, candidate, reference)) {
    last.runs = {{.outcome = std::move(reference)}};
  } else {
    last = oracle.compare(candidate.subject, std::move(reference), {&candidate.configuration, 1});
    if (!last.diverges() || last.symptom() != symptom_) return false;
    // Until the lines that vary by themselves are gone, they may be all that differs.
    if (is_noisy_) last = oracle.sift(candidate.subject, std::move(last));
    if (!last.diverges()) return false;
  }
  const auto is_wrong_on = [&](harness::Target& other) {
    const harness::Configuration same =
        other.profile().adopt(candidate.subject, candidate.configuration);
    return harness::Oracle(other, {.limits = limits})
        .glance(candidate.subject, {&same, 1})
        .diverges();
  };
  // The flips would cost each success of a hang a second time-out.
  if ((!times_out_ &&
       is_right_without(known_flips_, *jobs_[job].target, candidate, last.reference())) ||
      (jobs_[job].baseline && is_wrong_on(*jobs_[job].baseline))) {
    last = {};
    return false;
  }
  if (innocent_.empty()) return true;

  harness::Judgement simpler = oracle.compare(candidate.subject, last.reference(), innocent_);
  if (is_noisy_ && simpler.diverges()) simpler = oracle.sift(candidate.subject, std::move(simpler));
  if (!simpler.diverges()) return true;
  last = std::move(simpler);
  return false;
}

void SameBug::settle(const Reproducer& candidate, unsigned job, bool held) {
  harness::Judgement& last = jobs_[job].last;
  if (held) {
    tighten(last);
  } else if (on_other_bug && last.diverges() &&
             !(hasty_ && last.failing().outcome.end == harness::End::TimeLimit)) {
    keep_other_bug(candidate.subject, std::move(last));
  }
}

bool SameBug::confirm(const Reproducer& candidate) {
  harness::Oracle oracle(*jobs_[0].target, {.limits = original_limits_, .hasty = hasty_});
  harness::Judgement judgement = oracle.sift(
      candidate.subject, oracle.glance(candidate.subject, {&candidate.configuration, 1}));
  // A loop that a wrong value has made long may become endless as the program shrinks.
  const bool is_endless = times_out_ && judgement.kind == harness::Kind::Hang;
  if (!judgement.diverges() || (judgement.symptom() != symptom_ && !is_endless)) return false;
  confirmed_ = std::move(judgement);
  return true;
}

std::optional<std::string> SameBug::reference_output(const harness::Subject& subject) {
  // The program is likely to be instrumented, which slows it down many times.
  harness::Oracle oracle(*jobs_[0].target, {.limits = original_limits_});
  harness::Outcome outcome = oracle.run_reference(subject);
  if (outcome.end != harness::End::Finished) return std::nullopt;
  return std::move(outcome.output);
}

bool SameBug::is_sound(const harness::Outcome& reference) const {
  // A crash may need the program to run into one of php's limits.
  if (reference.end != harness::End::Finished && reference.end != confirmed_.reference().end)
    return false;
  if (reference.exit_code != 0 && reference.exit_code != exit_code_) return false;
  const std::set<std::string> warnings = warnings_of(reference);
  return std::includes(warnings_.begin(), warnings_.end(), warnings.begin(), warnings.end());
}

void SameBug::tighten(const harness::Judgement& best) {
  const harness::Outcome& reference = best.reference();
  warnings_ = warnings_of(reference);
  exit_code_ = reference.exit_code;
  is_noisy_ = best.is_noisy;
  const support::Seconds least = hasty_ ? tuning::kLeastTimeInHaste : tuning::kLeastTime;
  limits_.timeout = std::min(limits_.timeout, least + tuning::kSlack * reference.elapsed);
  limits_.max_steps =
      std::min(limits_.max_steps, tuning::kLeastSteps + tuning::kSlack * reference.steps);
  limits_.max_output =
      std::min(limits_.max_output, tuning::kLeastOutput + tuning::kSlack * longest_output(best));
}

void SameBug::keep_other_bug(const harness::Subject& subject, harness::Judgement suspicion) {
  harness::Symptom symptom = suspicion.symptom();
  if (symptoms_met_.size() > tuning::kMostOtherSymptoms ||
      std::ranges::count(symptoms_met_, symptom) > 0)
    return;
  symptoms_met_.push_back(std::move(symptom));
  harness::Oracle oracle(*jobs_[0].target, {.limits = limits_});
  harness::Judgement judgement = oracle.sift(subject, std::move(suspicion));
  if (judgement.diverges()) on_other_bug({subject, std::move(judgement)});
}

}  // namespace offtrace::reducers
