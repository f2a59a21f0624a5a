#include "triage/experiments/variant_runner.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "reducers/tuning.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

harness::Limits limits_like(const harness::Outcome& outcome, int slack) {
  harness::Limits limits = harness::kGenerousLimits;
  limits.timeout = slack * (outcome.elapsed + tuning::kLeastVariantTime);
  limits.max_steps = slack * (outcome.steps + tuning::kLeastVariantSteps);
  limits.max_output = slack * (outcome.output.size() + tuning::kLeastVariantOutput);
  return limits;
}

// A rewrite may move a warning to another line.
std::string without_lines(std::string_view output) {
  std::string text = harness::without_diagnostics(output);
  for (const harness::Diagnostic& diagnostic : harness::diagnostics_in(output))
    text += diagnostic.text;
  return text;
}

}  // namespace

VariantRunner::VariantRunner(harness::Target& target, const reducers::Reproducer& reproducer,
                             const harness::Judgement& divergence,
                             std::function<void()> on_progress)
    : target_(target),
      reproducer_(reproducer),
      divergence_(divergence),
      on_progress_(std::move(on_progress)) {}

harness::Trial VariantRunner::with_configuration(harness::Configuration configuration,
                                                 bool with_feedback) {
  return compare(subject(), std::move(configuration), divergence_.reference(), with_feedback);
}

Variant VariantRunner::with_script(std::string script) {
  const harness::Subject changed = subject().with_script(std::move(script));
  const harness::Outcome& usual = divergence_.reference();
  const harness::Outcome reference =
      target_.run(changed, {}, {.limits = limits_like(usual, tuning::kSlackForReference)});
  if (reference.end != harness::End::Finished || reference.exit_code != usual.exit_code) return {};
  return {compare(changed, configuration(), reference, false), changed,
          without_lines(reference.output) == without_lines(usual.output)};
}

harness::Result VariantRunner::record(std::string topic, std::string change,
                                      const harness::Trial& trial) {
  record_variant(std::move(topic), std::move(change), {trial, subject()}, std::nullopt);
  return trial.result;
}

void VariantRunner::record_variant(std::string topic, std::string change, const Variant& variant,
                                   std::optional<double> weight) {
  if (variant.result == harness::Result::Unclear) return;
  experiments_.push_back({std::move(topic),
                          std::move(change),
                          variant.result,
                          {variant.subject, variant.configuration},
                          weight});
}

std::map<std::uint32_t, double> VariantRunner::suspects() const {
  if (wrong_runs_.empty()) return {};
  Features always = wrong_runs_.front();
  for (const Features& run : wrong_runs_)
    std::erase_if(always,
                  [&](std::uint32_t each) { return !std::ranges::binary_search(run, each); });

  // Many variants are right for one reason, which counts once.
  std::set<Features> absences;
  for (const Features& run : right_runs_) {
    Features absent;
    std::set_difference(always.begin(), always.end(), run.begin(), run.end(),
                        std::back_inserter(absent));
    absences.insert(std::move(absent));
  }
  std::map<std::uint32_t, double> suspects;
  for (const Features& absent : absences) {
    // A run that lacks few of them points at those more surely.
    const double share = std::pow(static_cast<double>(absent.size()), -0.25);
    for (const std::uint32_t feature : absent) suspects[feature] += share;
  }
  return suspects;
}

harness::Trial VariantRunner::compare(const harness::Subject& subject,
                                      harness::Configuration configuration,
                                      const harness::Outcome& reference, bool with_feedback) {
  on_progress_();
  harness::Trial trial = {.configuration = std::move(configuration)};
  // Most variants of a hang wait for the limit, and a forked run needs no time to start.
  const int slack = divergence_.kind == harness::Kind::Hang && target_.instrumentation() != nullptr
                        ? tuning::kSlackForReference
                        : reducers::tuning::kSlackForCompiling;
  trial.outcome = target_.run(subject, trial.configuration,
                              {.limits = limits_like(reference, slack),
                               .feedback = with_feedback || target_.info().reports_features,
                               .sets_late = true});
  if (trial.outcome.end == harness::End::Unavailable) return trial;
  const std::optional<harness::Kind> kind = harness::difference(reference, trial.outcome);
  // One wrong value can be printed, warned about, looped on or followed as a pointer. Only a
  // time-out that the reproducer does not have may be no more than a slow compiler.
  if (!kind) {
    trial.result = harness::Result::Right;
    if (trial.outcome.jit.ran) right_runs_.push_back(trial.outcome.features);
  } else if (trial.outcome.end != harness::End::TimeLimit ||
             divergence_.kind == harness::Kind::Hang) {
    trial.result = harness::Result::Wrong;
    // A run that crashed has told nothing.
    if (!trial.outcome.features.empty()) wrong_runs_.push_back(trial.outcome.features);
  }
  return trial;
}

}  // namespace offtrace::triage
