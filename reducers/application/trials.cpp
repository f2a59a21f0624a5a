#include "reducers/application/trials.h"

#include <algorithm>

#include "harness/oracle/commands.h"
#include "reducers/tuning.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// A test runner turns a warning into a failure, so those two are one.
harness::Kind broad(harness::Kind kind) {
  return kind == harness::Kind::Diagnostic ? harness::Kind::Output : kind;
}

bool has_noise_left(const harness::Subject& quiet, const harness::Judgement& divergence) {
  return std::ranges::any_of(divergence.noisy_lines, [&](const std::string& line) {
    return !line.empty() && std::ranges::none_of(quiet.ignored, [&](const harness::Pattern& each) {
      return each.matches(line);
    });
  });
}

}  // namespace

Trials::Trials(harness::Target& target, const harness::Subject& subject, const Texts& sources,
               const harness::Judgement& divergence, const harness::Limits& limits,
               Answers& answers, std::function<void(std::string_view)> on_trial)
    : target_(target),
      original_{quietened(subject, divergence), divergence.failing().configuration},
      phars_(original_.subject, sources),
      limits_(limits),
      kind_(broad(divergence.kind)),
      reference_(divergence.reference()),
      is_noisy_(has_noise_left(original_.subject, divergence)),
      answers_(answers),
      on_trial_(std::move(on_trial)) {
  leave_out(original_.subject.ignored, reference_);
  limits_.timeout =
      tuning::kLeastTimeForApplication + tuning::kSlackForApplication * reference_.elapsed;
  const std::size_t wrong_output =
      kind_ == harness::Kind::Hang ? 0 : divergence.failing().outcome.output.size();
  limits_.max_output = tuning::kLeastOutputOfApplication +
                       tuning::kSlack * std::max(reference_.output.size(), wrong_output);
  // The oracle waits long for a command to compile, and each success would pay for that.
  if (kind_ == harness::Kind::Hang) original_.subject.is_command = false;
}

bool Trials::is_like_original(const harness::Judgement& judgement) const {
  const int status = judgement.reference().exit_code;
  return judgement.diverges() && broad(judgement.kind) == kind_ &&
         (status == 0 || status == reference_.exit_code);
}

bool Trials::is_wrong(const Reproducer& variant, Warnings warnings) {
  const std::uint64_t key = variant.subject.hash(
      support::stable_hash(support::join(harness::php_arguments(variant.configuration.ini), " ")));
  if (answers_.contains(key)) return answers_.at(key);
  on_trial_(step_);
  harness::Oracle oracle(target_, {.limits = limits_});
  const harness::Subject subject = phars_.runnable(variant.subject);
  // What opcache takes is nothing to the interpreter.
  harness::Subject plain = subject;
  plain.uncached.clear();
  harness::Outcome reference =
      plain.hash() == original_.subject.hash() ? reference_ : oracle.run_reference(plain);
  const auto count_warnings = [](const harness::Outcome& each) {
    return harness::diagnostics_in(each.output).size();
  };
  if ((reference.exit_code != 0 && reference.exit_code != reference_.exit_code) ||
      (warnings == Warnings::NoNewOnes && count_warnings(reference) > count_warnings(reference_)))
    return answers_[key] = false;
  harness::Judgement judgement =
      oracle.compare(subject, std::move(reference), {&variant.configuration, 1});
  if (is_noisy_ && is_like_original(judgement))
    judgement = oracle.sift(subject, std::move(judgement));
  return answers_[key] = is_like_original(judgement);
}

bool Trials::is_right_with(const harness::Ini& settings) {
  on_trial_(step_);
  harness::Configuration changed = {original_.configuration.mode, settings};
  changed.ini.insert(original_.configuration.ini.begin(), original_.configuration.ini.end());
  // The target would take a JIT that is off for one that is broken.
  if (std::ranges::any_of(settings, [](const auto& entry) { return entry.second == "disable"; }))
    changed.mode = harness::Mode::Optimizer;
  harness::Oracle oracle(target_, {.limits = limits_});
  const harness::Judgement judgement = oracle.compare(original_.subject, reference_, {&changed, 1});
  if (judgement.diverges())
    return is_noisy_ && !oracle.sift(original_.subject, judgement).diverges();
  return oracle.is_right_afresh(original_.subject, reference_, changed, 1);
}

std::optional<harness::Judgement> Trials::confirm(const Reproducer& variant) {
  on_trial_(step_);
  harness::Judgement judgement = harness::Oracle(target_, {.limits = limits_})
                                     .judge(variant.subject, {&variant.configuration, 1});
  return is_like_original(judgement) ? std::optional(std::move(judgement)) : std::nullopt;
}

std::string Trials::notes_of(const harness::Subject& variant) {
  on_trial_(step_);
  return target_.run(phars_.runnable(variant), {}, {.limits = limits_}).notes;
}

}  // namespace offtrace::reducers
