// Something that runs subjects: the built-in engine, or a real php binary.
//
// Either runs them in other processes, whose death is an outcome like any other. A Target serves
// one thread at a time, so give each job a clone().
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/belief.h"
#include "harness/model/instrumentation.h"
#include "harness/model/profile.h"
#include "harness/model/verdict.h"
#include "support/error.h"

namespace offtrace::harness {

struct RunOptions {
  Limits limits;
  bool feedback = false;          // for TargetProfile::observe()
  std::span<const Block> blocks;  // to watch, in order. Only those that are reached cost time.
  bool fresh_process = false;     // share nothing with earlier runs, and use no fork server

  // It only explains a finding. So a setting that need not be there from the start may be given to
  // a server that runs already, which spares a bisection most of its time.
  bool sets_late = false;

  bool counts_traces = true;   // which real PHP does with a log on standard error
  bool merges_errors = false;  // into the output, as 2>&1 does
  // Have each php say whether the mode was on, in Outcome::audit. The program can tell.
  bool audits = false;
  bool records = false;  // it is the one run that talks to Subject::servers
  // As a test runner would run it: its children keep their own settings, and preloading warns.
  bool as_written = false;

  // When set, the run is for the user to watch: this receives the output as it is made,
  // Outcome::output stays empty, and the clocks and chance are the real ones.
  std::function<void(std::string_view)> on_output;
  std::vector<std::string> dumps;  // of the built-in engine, into Outcome::errors
  int test_signal = 0;             // see support::ProcessLimits
};

struct Run {
  Configuration configuration;
  Outcome outcome;
  std::optional<Kind> difference;  // from the reference
};

// A run of the reference with one thing changed that no JIT has to keep the same.
struct Variant {
  Doubt doubt;  // about whatever came out otherwise
  // Without one, the doubt is about all that the program does.
  std::optional<Outcome> outcome;
  // Why any other value is as right in the place of one that came out otherwise, such as "depends
  // on the clock". It is empty if the change is too great to say that.
  std::string excuse;
  // The subject with this change, if that pins what it changes in every mode. A run of that shows
  // whether more than the change goes into a masked token, as it may into a hash.
  std::optional<Subject> pinned;
};
// Returns whether it wants another.
using TakeVariant = std::function<bool(Variant)>;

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

  // Runs the subject, and gives what the compiler made of each assignment whose result is used.
  // Nothing, if the run does not finish.
  virtual std::optional<Beliefs> beliefs_about(const Subject& /*subject*/,
                                               const Limits& /*limits*/) {
    return Beliefs();
  }

  // Of an emulated target: the same for this machine's processor, if that is there. Clones share
  // it.
  virtual const Target* native_twin() { return nullptr; }

  // Gives a user's subject these extensions, and those that it has under the user's own command.
  // If it has servers that no run has talked to, that run is made now. Returns the name of an
  // extension that is missing.
  virtual std::optional<std::string> furnish(Subject& /*subject*/,
                                             std::span<const std::string> extensions,
                                             const Limits& /*limits*/) {
    return extensions.empty() ? std::nullopt : std::optional(extensions.front());
  }

  // For the oracle, which looks in these for the parts of `reference` that prove nothing.
  virtual void try_variants(const Subject& /*subject*/, const Outcome& /*reference*/,
                            const Run& /*differing*/, const Limits& /*limits*/,
                            const TakeVariant& /*take*/) {}

  // For the oracle, when all runs agree: whether they did other work than the user's would.
  virtual std::optional<Doubt> doubt_agreement(const Subject& /*subject*/,
                                               const Outcome& /*reference*/,
                                               const Limits& /*limits*/, bool /*doubts_pins*/) {
    return std::nullopt;
  }
};

using Targets = std::vector<std::unique_ptr<Target>>;

// One for each job. They are null if `target` is.
inline Targets clones_of(const Target* target, std::size_t jobs) {
  Targets clones(jobs);
  for (auto& clone : clones) clone = target != nullptr ? target->clone() : nullptr;
  return clones;
}

// For each job, a clone of each of `targets`, which holds pointers of any sort.
std::vector<Targets> clones_of_each(const auto& targets, std::size_t jobs) {
  std::vector<Targets> all(jobs);
  for (Targets& clones : all) {
    for (const auto& target : targets) clones.push_back(target->clone());
  }
  return all;
}

// The binary is missing, is not PHP, or does not start.
class BrokenBinary : public support::Error {
 public:
  using support::Error::Error;
};

}  // namespace offtrace::harness
