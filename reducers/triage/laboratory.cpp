#include "reducers/triage/laboratory.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace offtrace::reducers {
namespace {

// A variant is a small change, so one that takes far longer than `outcome` will never end.
diff::Limits limits_like(const diff::Outcome& outcome, int slack) {
  diff::Limits limits = diff::kGenerousLimits;
  limits.timeout = slack * (outcome.elapsed + support::Seconds(0.02));
  limits.max_steps = slack * (outcome.steps + 20'000);
  limits.max_output = slack * (outcome.output.size() + (64U << 10));
  return limits;
}

// A rewrite may move a warning to another line.
std::string without_lines(std::string_view output) {
  std::string text = diff::without_diagnostics(output);
  for (const diff::Diagnostic& diagnostic : diff::diagnostics_in(output)) text += diagnostic.text;
  return text;
}

constexpr int kSlackForReference = 4;
constexpr int kSlackForCompiling = 15;

}  // namespace

Laboratory::Laboratory(diff::Target& target, const Reproducer& subject,
                       const diff::Judgement& divergence, std::function<void()> on_progress)
    : target_(target),
      subject_(subject),
      divergence_(divergence),
      on_progress_(std::move(on_progress)) {}

Trial Laboratory::with_configuration(diff::Configuration configuration, diff::RunOptions options) {
  return compare({subject_.program, std::move(configuration)}, divergence_.reference(),
                 std::move(options));
}

Trial Laboratory::with_settings(const diff::Ini& changes, diff::RunOptions options) {
  diff::Configuration configuration = subject_.configuration;
  for (const auto& [name, value] : changes) configuration.ini[name] = value;
  return with_configuration(std::move(configuration), std::move(options));
}

Trial Laboratory::with_source(std::string source, diff::RunOptions options) {
  Reproducer tried = {{std::move(source), subject_.program.ini}, subject_.configuration};
  const diff::Outcome& usual = divergence_.reference();
  const diff::Outcome reference =
      target_.run(tried.program, {}, {.limits = limits_like(usual, kSlackForReference)});
  if (reference.end != diff::End::Finished || reference.exit_code != usual.exit_code) return {};
  Trial trial = compare(std::move(tried), reference, std::move(options));
  trial.same_meaning = without_lines(reference.output) == without_lines(usual.output);
  return trial;
}

Result Laboratory::record(std::string subject, std::string change, const Trial& trial) {
  if (trial.result != Result::Unclear) {
    experiments_.push_back({std::move(subject), std::move(change), trial.result, trial.tried});
  }
  return trial.result;
}

std::map<std::uint32_t, double> Laboratory::suspects() const {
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

Trial Laboratory::compare(Reproducer tried, const diff::Outcome& reference,
                          diff::RunOptions options) {
  on_progress_();
  options.limits = limits_like(reference, kSlackForCompiling);
  options.feedback = options.feedback || !target_.info().is_php;
  Trial trial = {.outcome = target_.run(tried.program, tried.configuration, options)};
  trial.tried = std::move(tried);
  if (trial.outcome.end == diff::End::Unavailable) return trial;
  const std::optional<diff::Kind> kind = diff::difference(reference, trial.outcome);
  // One wrong value can be printed, warned about, looped on or followed as a pointer. Only a
  // time-out that the reproducer does not have may be no more than a slow compiler.
  if (!kind) {
    trial.result = Result::Right;
    if (trial.outcome.jit.ran) right_runs_.push_back(trial.outcome.features);
  } else if (trial.outcome.end != diff::End::TimeLimit || divergence_.kind == diff::Kind::Hang) {
    trial.result = Result::Wrong;
    // A run that crashed has told nothing.
    if (!trial.outcome.features.empty()) wrong_runs_.push_back(trial.outcome.features);
  }
  return trial;
}

}  // namespace offtrace::reducers
