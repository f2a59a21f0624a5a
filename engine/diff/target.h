// Something that runs programs: the built-in engine, or a real php binary.
//
// Either runs them in other processes, whose death is an outcome like any other. A Target serves
// one thread at a time, so give each job a clone().
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/diff/configuration.h"
#include "engine/diff/outcome.h"
#include "engine/diff/program.h"
#include "engine/diff/verdict.h"
#include "engine/runtime/fault_set.h"
#include "support/error.h"

namespace offtrace::diff {

struct TargetOptions {
  std::string php;  // a path or a name in PATH; empty for the built-in engine
  Ini ini;          // -d

  runtime::FaultSet faults;  // these two are for the built-in engine
  bool checkers = true;

  std::vector<std::string> wrapper;  // these three are for real PHP
  bool contained = true;
  bool fork_server = true;
};

struct TargetInfo {
  bool is_php = false;
  std::string name;     // "the built-in engine" or "PHP 8.5.9"
  std::string version;  // of real PHP, "8.5.9"
  int version_id = 0;   // 80509; for the built-in engine, that of the PHP it follows
  std::string path;     // of the php binary
  std::string build;    // "NTS, debug, sanitizer, shared opcache", for example
  std::string configure_options;
  Ini default_ini;  // every setting of the JIT and the optimizer, with its default
  bool has_fork_server = false;
  std::vector<std::string> wrapper;
  std::map<std::string, std::string> environment;  // that a reproduction needs
  // Why this target can never run JIT code, or empty. A campaign should refuse to start on it.
  std::string jit_problem;
  std::vector<std::string> notes;  // to tell the user once, such as why there is no fork server
};

struct RunOptions {
  Limits limits;
  bool feedback = false;       // fill Outcome::features or Outcome::trace_log
  bool fresh_process = false;  // share nothing with earlier runs, and use no fork server
  // When set, receives the output as it is made, and Outcome::output stays empty.
  std::function<void(std::string_view)> on_output;
  std::vector<std::string> dumps;        // of the built-in engine, into Outcome::errors
  int test_signal = 0;                   // see support::ProcessLimits
  std::string shown_path{kProgramName};  // what warnings call the program

  // One of these two, on a target that has a code_id(). Such a run is an experiment on the
  // compiler: it keeps no log, and says nothing about the real target.
  bool list_edges = false;  // fill Outcome::edges, at the cost of some thirty runs
  std::span<const Edge> blocked;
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

  virtual const TargetInfo& info() const = 0;
  // The same target with processes of its own. Cheap, and safe to call from any thread.
  virtual std::unique_ptr<Target> clone() const = 0;

  // What `diff` compares with the reference, simplest first.
  virtual std::vector<Configuration> matrix(const Program& program) const = 0;
  // A configuration drawn from all that the JIT offers, for a campaign. On real PHP a new one
  // costs the time of some thirty runs, so keep each for a few hundred programs.
  virtual Configuration vary(std::uint64_t seed) const = 0;
  // The user's settings that the reference gets too: `common_ini` in a finding.
  virtual Ini common_ini(const Program& program) const = 0;

  // Throws support::Error for a bad setting, and support::Interrupted.
  virtual Outcome run(const Program& program, const Configuration& configuration,
                      const RunOptions& options) = 0;

  // Names the code that this target's edges are in. Empty if it can neither list nor block them.
  virtual std::string code_id() const { return {}; }
  // Where the edge's branch is, for people.
  virtual std::string describe(Edge /*edge*/) const { return {}; }

  // For the oracle: whether the program depends on more than its text. `differing` is the
  // run that did not match `reference`, or null if all did.
  virtual std::optional<Doubt> doubt(const Program& /*program*/, const Outcome& /*reference*/,
                                     const Run* /*differing*/, const Limits& /*limits*/) {
    return std::nullopt;
  }
};

// The binary is missing, is not PHP, or does not start.
class BrokenBinary : public support::Error {
 public:
  using support::Error::Error;
};

// Throws BrokenBinary, or support::Error if an option does not suit the target.
std::unique_ptr<Target> open_target(const TargetOptions& options);

}  // namespace offtrace::diff
