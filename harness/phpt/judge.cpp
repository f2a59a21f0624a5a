#include "harness/phpt/judge.h"

#include <fmt/core.h>

#include "harness/oracle/oracle.h"
#include "harness/phpt/replay.h"

namespace offtrace::harness {

Judged judge_input(const Input& given, Target& target, Target* baseline,
                   const OracleOptions& options, bool heeds_expectation) {
  const Limits& limits = options.limits;
  Admission admission = admit(given.subject, given.test, target, limits);
  Judged judged = {given, admission.judge(target, options)};
  auto& [input, judgement, is_inherited] = judged;
  input.subject = admission.subject;
  input.miss = miss_in_every_run(admission, given.test, judgement, target, limits);
  if (!input.miss.empty() && judgement.verdict == Verdict::Agree && heeds_expectation &&
      !admission.is_expected_to_fail && marks_of(given).expectation_binds(target.info()))
    judgement.give_up({Reason::MissesExpectation, std::exchange(input.miss, {})});
  is_inherited = baseline != nullptr && judgement.diverges() &&
                 is_wrong_on(*baseline, admit(given.subject, given.test, *baseline, limits).subject,
                             judgement, limits);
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
