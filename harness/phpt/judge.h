// `diff` and `run`: one of the user's inputs on one target.
#pragma once

#include "harness/oracle/speed.h"
#include "harness/phpt/admission.h"
#include "harness/phpt/inputs.h"

namespace offtrace::harness {

enum class Safety : std::uint8_t { Safe, Wrong, Undecided };

struct Judged {
  Input input;  // as it was run
  Judgement judgement;
  bool is_inherited = false;  // it diverges, and the baseline gets it wrong too
  // Of a command, for each mode that it was run in.
  std::map<Mode, Safety> safeties;
  Speeds speeds;
};

// With `heeds_expectation`, a test that misses its expectation in every run does not agree.
// `baseline` may be null. Throws support::Error.
Judged judge_input(const Input& given, Target& target, Target* baseline,
                   const OracleOptions& options, bool heeds_expectation);

// If the input asks for that, and has agreed so far. See soak().
void soak_if_wanted(Input& input, Judgement& judgement, Target& target,
                    const OracleOptions& options);

// In the target's first configuration of that mode, unless a test's conditions are in the way.
// Throws support::Error.
std::variant<Outcome, Doubt> run_input(const Input& input, Target& target, Mode mode,
                                       const RunOptions& options);

}  // namespace offtrace::harness
