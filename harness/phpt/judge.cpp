#include "harness/phpt/judge.h"

#include <fmt/core.h>

#include "harness/oracle/oracle.h"
#include "harness/phpt/replay.h"

namespace offtrace::harness {

namespace {

// That one mode is wrong says nothing of the others, which have to earn their agreement.
std::map<Mode, Safety> safeties_in(Oracle& oracle, const Subject& subject,
                                   const Judgement& judgement) {
  std::map<Mode, Safety> safeties;
  const std::span runs = std::span(judgement.runs).subspan(1);
  for (const Run& run : runs) safeties[run.configuration.mode] = Safety::Safe;
  if (!judgement.diverges()) return safeties;
  for (const Configuration& row : judgement.untried) safeties[row.mode] = Safety::Undecided;
  for (const Run& run : runs) {
    // A crash stands without a look for noise, so beside one any other difference may be just that.
    if (run.difference && (run.difference <= Kind::Check || judgement.kind > Kind::Check))
      safeties[run.configuration.mode] = Safety::Wrong;
  }
  std::vector<Run> others;
  std::ranges::copy_if(runs, std::back_inserter(others), [&](const Run& run) {
    return safeties[run.configuration.mode] == Safety::Safe;
  });
  if (others.empty() ||
      (!oracle.target().info().has_side_effects &&
       oracle.confirm(subject, Oracle::compare(judgement.reference(), others)).verdict ==
           Verdict::Agree))
    return safeties;
  for (const Run& run : others) safeties[run.configuration.mode] = Safety::Undecided;
  return safeties;
}

}  // namespace

void soak_if_wanted(Input& input, Judgement& judgement, Target& target,
                    const OracleOptions& options) {
  if (!input.time_to_soak || judgement.verdict != Verdict::Agree) return;
  input.soak = soak(target, options.limits, input.subject, judgement, *input.time_to_soak,
                    options.on_status);
}

Judged judge_input(const Input& given, Target& target, Target* baseline,
                   const OracleOptions& options, bool heeds_expectation) {
  const Limits& limits = options.limits;
  Admission admission = admit(given.subject, given.test, target, limits);
  OracleOptions timed = options;
  timed.is_timed = given.subject.is_command && !target.info().has_side_effects;
  Judged judged = {given, admission.judge(target, timed, given.modes)};
  auto& [input, judgement, is_inherited, safeties, speeds] = judged;
  input.subject = admission.subject;
  Oracle oracle(target, timed);
  if (timed.is_timed && judgement.verdict != Verdict::Inconclusive)
    speeds = measure_speeds(oracle, input.subject, judgement, !given.modes.is_only_own());
  if (given.subject.is_command && judgement.verdict != Verdict::Inconclusive)
    safeties = safeties_in(oracle, input.subject, judgement);
  input.miss = miss_in_every_run(admission, given.test, judgement, target, limits);
  if (!input.miss.empty() && judgement.verdict == Verdict::Agree && heeds_expectation &&
      !admission.is_expected_to_fail && marks_of(given).expectation_binds(target.info()))
    judgement.give_up({Reason::MissesExpectation, std::exchange(input.miss, {})});
  soak_if_wanted(input, judgement, target, options);
  if (input.soak && judgement.verdict != Verdict::Agree) {
    for (auto& [mode, safety] : safeties) {
      if (mode != Mode::Optimizer) safety = Safety::Undecided;
    }
    if (judgement.diverges()) safeties[judgement.failing().configuration.mode] = Safety::Wrong;
  }
  if (baseline == nullptr || !judgement.diverges()) return judged;
  Subject same = given.subject;
  same.web_requests = input.subject.web_requests;  // which a soak may have changed
  same.requests = input.subject.requests;
  is_inherited =
      is_wrong_on(*baseline, admit(same, given.test, *baseline, limits).subject, judgement, limits);
  return judged;
}

std::variant<Outcome, Doubt> run_input(const Input& input, Target& target, Mode mode,
                                       const RunOptions& options) {
  const Admission admission = admit(input.subject, input.test, target, options.limits);
  if (admission.obstacle) return *admission.obstacle;
  const std::optional<Configuration> configuration =
      mode == Mode::Interpreter ? Configuration()
                                : first_in_mode(target.profile().matrix(admission.subject), mode);
  if (!configuration)
    throw support::Error(fmt::format("{} has no {} mode", target.info().name, name_of(mode)));
  return target.run(admission.subject, *configuration, options);
}

}  // namespace offtrace::harness
