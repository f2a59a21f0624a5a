// Tests candidates against the original's symptom, within limits that shrink with the program.
#include "reducers/same_bug.h"

#include <algorithm>
#include <utility>

#include "engine/syntax/characters.h"
#include "reducers/cures/specimen.h"

namespace offtrace::reducers {
namespace {

// A candidate may take this many times what the best so far took. The floors leave room to raise
// a trip count, and keep the timing noise of a short run from deciding anything.
constexpr int kSlack = 4;
constexpr support::Seconds kLeastTime{0.05};
// Compiling a long program is noisy too, and a chance time-out there costs the most.
constexpr support::Seconds kTimePerByte{5e-6};
constexpr std::uint64_t kLeastSteps = 200'000;
constexpr std::uint64_t kLeastOutput = 256U << 10;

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

std::set<std::string> warnings_of(const diff::Outcome& outcome) {
  std::set<std::string> warnings;
  for (const diff::Diagnostic& diagnostic : diff::diagnostics_in(outcome.output)) {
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
std::uint64_t longest_output(const diff::Judgement& judgement) {
  std::size_t longest = 0;
  for (const diff::Run& run : judgement.runs) {
    if (!is_limit(run.outcome.end)) longest = std::max(longest, run.outcome.output.size());
  }
  return longest;
}

// The oracle waits a second for a hang, which is too long to spend on every success. A slow run
// that passes for one is caught when the result is confirmed.
bool runs_on(diff::Target& target, const Reproducer& candidate, const diff::Outcome& reference) {
  const diff::Limits limits = {.timeout = 5 * kLeastTime + 10 * reference.elapsed,
                               .max_steps = kLeastSteps + kSlack * reference.steps};
  return target.run(candidate.program, candidate.configuration, {.limits = limits}).end ==
         diff::End::TimeLimit;
}

}  // namespace

SameBug::SameBug(diff::Target& target, const diff::Program& program,
                 const diff::Judgement& divergence, const diff::Limits& limits, unsigned jobs)
    : jobs_{{&target}},
      original_limits_(limits),
      symptom_(symptom_of(divergence)),
      times_out_(divergence.failing().outcome.end == diff::End::TimeLimit),
      limits_(limits),
      confirmed_(divergence),
      symptoms_met_{symptom_} {
  while (jobs_.size() < jobs) jobs_.push_back({clones_.emplace_back(target.clone()).get()});
  tighten(divergence);
  if (symptom_.mode == diff::Mode::Optimizer) return;
  diff::Oracle oracle(target, {.limits = limits});
  for (const diff::Configuration& simpler : target.matrix(program)) {
    if (simpler.mode == diff::Mode::Optimizer &&
        !oracle.compare(program, divergence.reference(), {&simpler, 1}).diverges()) {
      innocent_.push_back(simpler);
    }
  }
}

bool SameBug::holds(const Reproducer& candidate, unsigned job) {
  diff::Limits limits = limits_;
  limits.timeout += kTimePerByte * candidate.program.source.size();
  diff::Oracle oracle(*jobs_[job].target, {.limits = limits});
  diff::Judgement& last = jobs_[job].last;
  last = {};
  diff::Outcome reference = oracle.run_reference(candidate.program);
  if (!is_sound(reference)) return false;
  if (times_out_ && runs_on(*jobs_[job].target, candidate, reference)) {
    last.runs = {{.outcome = std::move(reference)}};
  } else {
    last = oracle.compare(candidate.program, std::move(reference), {&candidate.configuration, 1});
    if (!last.diverges() || symptom_of(last) != symptom_) return false;
  }
  if (is_cured_by(mask_, *jobs_[job].target, candidate, last.reference())) {
    last = {};
    return false;
  }
  if (innocent_.empty()) return true;

  diff::Judgement simpler = oracle.compare(candidate.program, last.reference(), innocent_);
  if (!simpler.diverges()) return true;
  last = std::move(simpler);
  return false;
}

void SameBug::settle(const Reproducer& candidate, unsigned job, bool held) {
  diff::Judgement& last = jobs_[job].last;
  if (held) {
    tighten(last);
  } else if (last.diverges()) {
    keep_other_bug(candidate.program, std::move(last));
  }
}

bool SameBug::confirm(const Reproducer& candidate) {
  diff::Oracle oracle(*jobs_[0].target, {.limits = original_limits_});
  diff::Judgement judgement = oracle.judge(candidate.program, {&candidate.configuration, 1});
  if (!judgement.diverges() || symptom_of(judgement) != symptom_) return false;
  confirmed_ = std::move(judgement);
  return true;
}

std::optional<std::string> SameBug::reference_output(const diff::Program& program) {
  // The program is likely to be instrumented, which slows it down many times.
  diff::Oracle oracle(*jobs_[0].target, {.limits = original_limits_});
  diff::Outcome outcome = oracle.run_reference(program);
  if (outcome.end != diff::End::Finished) return std::nullopt;
  return std::move(outcome.output);
}

SameBug::Symptom SameBug::symptom_of(const diff::Judgement& divergence) {
  const diff::Run& failing = divergence.failing();
  return {divergence.kind, failing.configuration.mode, failing.outcome.signature};
}

bool SameBug::is_sound(const diff::Outcome& reference) const {
  if (reference.end != diff::End::Finished) return false;
  if (reference.exit_code != 0 && reference.exit_code != exit_code_) return false;
  const std::set<std::string> warnings = warnings_of(reference);
  return std::includes(warnings_.begin(), warnings_.end(), warnings.begin(), warnings.end());
}

void SameBug::tighten(const diff::Judgement& best) {
  const diff::Outcome& reference = best.reference();
  warnings_ = warnings_of(reference);
  exit_code_ = reference.exit_code;
  limits_.timeout = std::min(limits_.timeout, kLeastTime + kSlack * reference.elapsed);
  limits_.max_steps = std::min(limits_.max_steps, kLeastSteps + kSlack * reference.steps);
  limits_.max_output = std::min(limits_.max_output, kLeastOutput + kSlack * longest_output(best));
}

void SameBug::keep_other_bug(const diff::Program& program, diff::Judgement suspicion) {
  Symptom symptom = symptom_of(suspicion);
  if (std::find(symptoms_met_.begin(), symptoms_met_.end(), symptom) != symptoms_met_.end()) return;
  symptoms_met_.push_back(std::move(symptom));
  diff::Oracle oracle(*jobs_[0].target, {.limits = limits_});
  diff::Judgement judgement = oracle.confirm(program, std::move(suspicion));
  if (judgement.diverges()) other_bugs_.push_back({program, std::move(judgement)});
}

}  // namespace offtrace::reducers
