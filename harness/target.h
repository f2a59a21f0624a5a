// Something that runs subjects: the built-in engine, or a real php binary.
//
// Either runs them in other processes, whose death is an outcome like any other. A Target serves
// one thread at a time, so give each job a clone().
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/instrumentation.h"
#include "harness/profile.h"
#include "harness/verdict.h"
#include "support/error.h"

namespace offtrace::harness {

struct RunOptions {
  Limits limits;
  bool feedback = false;       // for TargetProfile::observe()
  bool fresh_process = false;  // share nothing with earlier runs, and use no fork server

  // When set, receives the output as it is made, and Outcome::output stays empty.
  std::function<void(std::string_view)> on_output;
  std::vector<std::string> dumps;        // of the built-in engine, into Outcome::errors
  int test_signal = 0;                   // see support::ProcessLimits
  std::string shown_path{kProgramName};  // what warnings call the program
};

struct Run {
  Configuration configuration;
  Outcome outcome;
  std::optional<Kind> difference;  // from the reference
};

// Why a program's behaviour says nothing about the JIT.
struct Doubt {
  Reason reason;
  std::string detail;
  std::uint32_t line = 0;
};

class Target {
 public:
  virtual ~Target() = default;

  virtual const TargetProfile& profile() const = 0;
  const TargetInfo& info() const { return profile().info; }

  // The same target with processes of its own. Cheap, and safe to call from any thread.
  virtual std::unique_ptr<Target> clone() const = 0;

  // Throws support::Error for a bad setting, and support::Interrupted.
  virtual Outcome run(const Subject& subject, const Configuration& configuration,
                      const RunOptions& options) = 0;

  // Null if the branches of its compiler are out of reach.
  virtual Instrumentation* instrumentation() { return nullptr; }

  // For the oracle: whether the program depends on more than its text. `differing` is the
  // run that did not match `reference`, or null if all did.
  virtual std::optional<Doubt> doubt(const Subject& /*subject*/, const Outcome& /*reference*/,
                                     const Run* /*differing*/, const Limits& /*limits*/) {
    return std::nullopt;
  }
};

// The binary is missing, is not PHP, or does not start.
class BrokenBinary : public support::Error {
 public:
  using support::Error::Error;
};

}  // namespace offtrace::harness
