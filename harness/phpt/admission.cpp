#include "harness/phpt/admission.h"

#include <fmt/core.h>

#include "harness/oracle/evidence.h"
#include "harness/site/servers.h"
#include "harness/tuning.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

Doubt skipped(std::string why) {
  return {Reason::Skipped, std::move(why)};
}

void heed(const Outcome& outcome, Admission& admission) {
  if (outcome.end == End::Unavailable) return;
  if (outcome.end != End::Finished && !outcome.has_told_why) {
    admission.obstacle = {outcome.end == End::Unsupported ? Reason::Skipped
                          : outcome.end == End::Contained ? Reason::Contained
                                                          : Reason::LimitExceeded,
                          "in --SKIPIF--, " + outcome.message};
    return;
  }
  std::string_view answer = support::trim(outcome.output);
  if (answer.starts_with("nocache")) answer = {};
  const std::string line(answer.substr(0, answer.find('\n')));
  const auto says = [&](std::string_view word) {
    return support::to_lower(line).starts_with(word);
  };
  if (says("skip")) admission.obstacle = skipped(line);
  admission.is_expected_to_fail |= says("xfail");
  admission.is_expected_to_leak |= says("xleak");
  admission.is_flaky |= says("flaky");
  // PHP's own "Warning:" is not the test's "warn".
  if (!line.empty() && !says("skip") && !says("xfail") && !says("xleak") && !says("flaky") &&
      !says("info") && !says("warn ") && !says("warn\t"))
    throw support::Error(fmt::format("its --SKIPIF-- prints what no runner takes: {}", line));
}

// A test may decline the interpreter or the JIT, and needs both here. One that turns opcache on
// for itself may decline the interpreter, since php-src's CI runs it with the JIT too.
void ask_whether_to_skip(const std::string& condition, Target& target, const Limits& limits,
                         Admission& admission) {
  const Subject question = admission.subject.companion(condition, "skip.php");
  const auto ask = [&](const Configuration& configuration) {
    return target.run(question, configuration, {.limits = limits});
  };
  const std::optional<Configuration> own = target.profile().as_written(admission.subject);
  const std::optional<Configuration> tracing =
      first_in_mode(target.profile().matrix(question), Mode::Tracing);
  const bool asks_twice = !target.info().has_side_effects;
  const bool turns_opcache_on = own && own->mode != Mode::Interpreter;
  if (!turns_opcache_on) heed(ask({}), admission);
  if (!tracing || admission.obstacle) return;
  if (turns_opcache_on || asks_twice) heed(ask(*tracing), admission);
  if (turns_opcache_on && asks_twice && !admission.obstacle &&
      support::to_lower(support::trim(ask({}).output)).starts_with("skip"))
    admission.needed_jit = tracing->ini;
}

// The run that has talked to the servers is the best reference that there is.
Outcome reference_for(Oracle& oracle, const Subject& subject) {
  const Servers* servers = subject.servers.get();
  const bool is_at_hand =
      servers != nullptr && servers->first_run &&
      servers->first_subject == subject.hash(support::stable_hash(oracle.target().info().build_id));
  return is_at_hand ? *servers->first_run : oracle.run_reference(subject);
}

// A command's run with the real clock and the real amounts of memory. Speed is measured against
// opcache alone, so where that is not to be judged, this run of it serves for both.
std::optional<Run> run_unpinned(Subject subject, Target& target, const OracleOptions& options,
                                const std::vector<Configuration>& rows) {
  const auto alone = first_in_mode(target.profile().matrix(subject), Mode::Optimizer);
  const bool is_for_speed = alone && !first_in_mode(rows, Mode::Optimizer);
  if (!options.is_timed || (!is_for_speed && subject.servers)) return std::nullopt;
  const Configuration row = is_for_speed ? *alone : Configuration();
  subject.has_real_clock = true;
  if (options.on_status)
    options.on_status(is_for_speed ? "timing opcache alone" : "trying the real clock");
  return Run{row, target.run(subject, row, {.limits = options.limits, .fresh_process = true})};
}

// A test runner ends by printing the memory that it used, and it takes four or more runs to prove
// that this is all that differs. With made-up amounts nothing does. That is enough for an
// agreement, if the program does the same work with the real ones.
std::optional<Judgement> agree_at_once(Subject subject, Target& target, OracleOptions options,
                                       const std::vector<Configuration>& rows,
                                       const Run& unpinned) {
  if (subject.servers || unpinned.outcome.end != End::Finished) return std::nullopt;
  subject.fakes = Fakes::Memory;
  options.exhaustive = false;  // any difference is judged anew, with the real amounts
  options.limits.timeout =
      std::min(options.limits.timeout,
               tuning::kTimeFactor * unpinned.outcome.elapsed + tuning::kTimeToCompileApplication);
  Oracle oracle(target, options);
  Outcome reference = oracle.run_reference(subject);
  if (!does_same_work(reference, unpinned.outcome)) return std::nullopt;
  Judgement judgement = oracle.compare(subject, std::move(reference), rows);
  if (judgement.verdict != Verdict::Agree) return std::nullopt;
  judgement.with_real_clock = unpinned;
  judgement.fakes = subject.fakes;
  judgement = oracle.confirm(subject, std::move(judgement));
  return judgement.verdict == Verdict::Agree ? std::optional(std::move(judgement)) : std::nullopt;
}

Judgement judge_modes(const Subject& subject, Target& target, const OracleOptions& options,
                      const ModeChoice& modes) {
  const std::vector<Configuration> rows = modes.rows(target.profile(), subject);
  std::optional<Run> unpinned = run_unpinned(subject, target, options, rows);
  if (unpinned) {
    if (auto agreement = agree_at_once(subject, target, options, rows, *unpinned))
      return std::move(*agreement);
  }
  Oracle oracle(target, options);
  Judgement judgement = oracle.compare(subject, reference_for(oracle, subject), rows);
  judgement.with_real_clock = std::move(unpinned);
  return oracle.confirm(subject, std::move(judgement));
}

}  // namespace

Judgement Admission::judge(Target& target, const OracleOptions& options, const ModeChoice& modes) {
  if (obstacle) return Judgement::inconclusive(*obstacle);
  Judgement judgement = judge_modes(subject, target, options, modes);
  if (judgement.verdict != Verdict::Inconclusive || judgement.reason != Reason::FailsOnlyHere ||
      subject.has_real_clock || target.info().has_side_effects)
    return judgement;
  subject.has_real_clock = true;
  return judge_modes(subject, target, options, modes);
}

Admission admit(Subject subject, const std::optional<Phpt>& test, Target& target,
                const Limits& limits) {
  Admission admission = {std::move(subject)};
  if (!test) {
    target.furnish(admission.subject, {}, limits);
    return admission;
  }
  admission.is_expected_to_fail = test->find("XFAIL") != nullptr;
  admission.is_expected_to_leak = test->find("XLEAK") != nullptr;
  admission.is_flaky = test->find("FLAKY") != nullptr;
  std::vector<std::string> extensions = test->extensions();
  std::erase(extensions, "opcache");  // which is what the modes are about
  if (const std::optional<std::string> lack = test->what_is_unsupported()) {
    admission.obstacle = skipped(*lack);
  } else if (const std::optional<std::string> missing =
                 target.furnish(admission.subject, extensions, limits)) {
    admission.obstacle = skipped(fmt::format("the extension {} is not loaded", *missing));
  } else if (const std::string* condition = test->find("SKIPIF")) {
    ask_whether_to_skip(*condition, target, limits, admission);
  }
  if (admission.is_expected_to_leak && target.info().has_whole_language)
    admission.subject.environment["ZEND_ALLOC_PRINT_LEAKS"] = "0";
  return admission;
}

}  // namespace offtrace::harness
