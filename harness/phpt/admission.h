// What comes before the runs of a user's program: its extensions, and a test's own conditions.
#pragma once

#include <optional>

#include "harness/oracle/mode_choice.h"
#include "harness/oracle/oracle.h"
#include "harness/phpt/phpt.h"

namespace offtrace::harness {

struct Admission {
  Subject subject;                // with all that it needs on this target
  std::optional<Doubt> obstacle;  // why it is not to be run there
  // What a test says of itself, in a section or from --SKIPIF--.
  bool is_expected_to_fail = false;
  bool is_expected_to_leak = false;
  bool is_flaky = false;
  Ini needed_jit;  // the settings of a JIT, if --SKIPIF-- declines to run without one

  // The oracle's judgement, or the obstacle as one. A subject that needs the real clock gets it.
  Judgement judge(Target& target, const OracleOptions& options, const ModeChoice& modes = {});
};

// Throws support::Error for a --SKIPIF-- whose answer php-src's runner would refuse.
Admission admit(Subject subject, const std::optional<Phpt>& test, Target& target,
                const Limits& limits);

}  // namespace offtrace::harness
