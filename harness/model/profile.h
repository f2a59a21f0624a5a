// What only a target knows: how to configure it, what to learn from it, and how to repeat a run.
//
// Code above the harness asks the profile, and never which target it has. Each question has a plain
// answer here, so a new target overrides only what it can do better.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/runtime/fault_set.h"
#include "harness/model/bisection.h"
#include "harness/model/configuration.h"
#include "harness/model/family.h"
#include "harness/model/outcome.h"
#include "harness/model/subject.h"
#include "harness/model/workaround.h"

namespace offtrace::harness {

// A line of `doctor`'s description of a target.
struct Fact {
  std::string key;  // in JSON
  std::variant<std::string, bool, std::uint64_t, double> value;
  std::string label;  // for people, who are not shown it if this is empty
  std::string text;
};

struct TargetInfo {
  std::string name;  // "the built-in engine" or "PHP 8.5.9"
  Family family;
  std::string build_id;  // changes when the target is rebuilt, which its name need not

  // The language: 80509 for that of PHP 8.5.9, and whether it is all there or only the subset of
  // docs/language.md.
  int version_id = 0;
  bool has_whole_language = false;

  // A run takes microseconds, so to reduce a hit costs less than to recognise it.
  bool has_cheap_runs = false;
  // How many times as long its runs take as an optimized build's. Short time limits grow by this.
  int slowness = 1;
  // Outcome::features says what the compiler did, at no cost to speak of.
  bool reports_features = false;
  // A program's first-line comment can hold its settings.
  bool reads_settings_comment = false;

  // What a run does to files and servers is real, so each run has to count.
  bool has_side_effects = false;
  // A mode can be off in a run without a word, so it takes RunOptions::audits to know.
  bool needs_audit = false;
  // It takes Subject::web_requests, and no arguments.
  bool is_web_server = false;

  // Of a target that is a binary of its own.
  std::string version;  // "8.5.9"
  std::string path;
  std::string opcache_path;   // if that is a file of its own
  std::int64_t built_at = 0;  // the Unix time at which the later of those two was written
  std::string processor;      // as `uname -m` has it
  std::string build;          // "NTS, debug, sanitizer, shared opcache", for example
  std::vector<std::string> wrapper;
  Environment environment;  // that a reproduction needs
  std::string process_id;   // what a run takes for its own, and which is nobody's outside offtrace
  Environment to_find_leaks;  // what a program needs for that, unless the build always looks

  // Of one that is part of offtrace: the options that make it the same again.
  std::vector<std::string> arguments;
  runtime::FaultSet faults;

  // Why this target can never run JIT code, or empty. A campaign should refuse to start on it.
  std::string jit_problem;
  std::vector<std::string> notes;  // to tell the user once, such as why there is no fork server
  std::vector<Fact> facts;
};

// What runs have shown of the compiler.
struct Observed {
  std::vector<std::uint32_t> features;
  Blocks blocks;
  std::set<std::string_view> opcodes;  // in compiled traces; they point into an outcome
};

// What a JIT has compiled once all of a program is hot.
struct Demand {
  std::uint64_t code_bytes = 0;
  std::uint64_t traces = 0;
};

// One of a JIT's limits, beside that demand.
struct Capacity {
  std::string setting;
  std::string unit;  // "KB" or "traces"
  std::uint64_t limit;
  std::uint64_t demand;
};

class TargetProfile {
 public:
  explicit TargetProfile(TargetInfo about = {}) : info(std::move(about)) {}
  virtual ~TargetProfile() = default;

  TargetInfo info;

  // Configurations

  // What `diff` compares with the reference, simplest first.
  virtual std::vector<Configuration> matrix(const Subject& /*subject*/) const {
    return {{Mode::Tracing}};
  }
  // The user's own settings, if they have a JIT on.
  virtual std::optional<Configuration> own_row(const Subject& /*subject*/) const {
    return std::nullopt;
  }
  // The user's settings that the reference gets too: `common_ini` in a finding.
  virtual Ini common_ini(const Subject& /*subject*/) const { return {}; }
  // How the runs of this subject fall short of the plain reference, or of the user's settings.
  virtual std::vector<Omission> omissions(const Subject& /*subject*/) const { return {}; }
  // What a campaign compares for its `number`th program. `variation` seeds other settings than
  // the usual ones, and a new one can cost the time of many runs.
  virtual std::vector<Configuration> for_trial(const Subject& subject,
                                               std::optional<std::uint64_t> /*variation*/,
                                               std::uint64_t /*number*/) const {
    return matrix(subject);
  }

  // The nearest to a configuration of another build of this family.
  virtual Configuration adopt(const Subject& /*subject*/, const Configuration& foreign) const {
    return foreign;
  }

  // How php-src's runner runs a test that has settings of opcache. If they leave it off, the mode
  // is the interpreter.
  virtual std::optional<Configuration> as_written(const Subject& /*subject*/) const {
    return std::nullopt;
  }

  // Whether the setting only switches a mode on, and so has to stay in a reproducer.
  virtual bool is_switch(std::string_view /*setting*/) const { return false; }
  // The configuration with its mode given by name, and not by the details of that mode.
  virtual Configuration with_mode_by_name(Configuration configuration) const {
    return configuration;
  }

  // The same with a buffer for code that no short program fills, unless it has such a one.
  virtual std::optional<Configuration> with_room_to_spare(
      const Configuration& /*configuration*/) const {
    return std::nullopt;
  }

  virtual Configuration with_least_room(Configuration configuration) const { return configuration; }

  // The same, but compiling code sooner: the most eager first.
  virtual std::vector<Configuration> more_eager(const Configuration& /*configuration*/) const {
    return {};
  }

  // A server's life

  // The same, but it soon compiles all that runs, and comes to no limit.
  virtual Configuration unbounded(Configuration configuration) const { return configuration; }
  // The same as after weeks: code is hot, and the buffer or a limit may run out in the middle of
  // it.
  virtual Configuration aged(Configuration configuration, const Demand& /*demand*/,
                             std::uint64_t /*seed*/) const {
    return configuration;
  }
  virtual std::vector<Capacity> capacities(const Configuration& /*configuration*/,
                                           const Demand& /*demand*/) const {
    return {};
  }

  // Feedback and bisection

  // Adds what a run with RunOptions::feedback showed.
  virtual void observe(const Outcome& outcome, Observed& observed) const;
  // What `run --stats` shows beyond the traces, each with its name.
  virtual std::vector<std::pair<std::string, std::uint64_t>> counters(
      const Outcome& /*outcome*/) const {
    return {};
  }

  // Finds what tells causes apart.
  virtual Bisection bisect(TrialRunner& runner) const;
  // Adds what only a report needs.
  virtual void add_details(TrialRunner& /*bench*/, Bisection& /*bisection*/) const {}

  // What may get round a bug, narrowest first. Their files are to go in `folder`.
  virtual std::vector<Alternatives> workarounds(const Subject& /*subject*/,
                                                const Configuration& /*failing*/,
                                                const Blame& /*blame*/,
                                                const std::filesystem::path& /*folder*/) const {
    return {};
  }

  // Repeating a run

  // What a bug report has to say of the build.
  virtual std::string version_text() const;
  // A line for a shell that needs no offtrace, if there can be one. `file` holds the script.
  virtual std::optional<std::string> plain_command(const Subject& /*subject*/,
                                                   const Configuration& /*configuration*/,
                                                   const std::string& /*file*/) const {
    return std::nullopt;
  }
  // The same line, for a program whose children are to have these settings too.
  virtual std::string with_children(const Configuration& /*configuration*/,
                                    const std::string& command) const {
    return command;
  }
  // The options that make offtrace open this target again.
  std::vector<std::string> options() const;
  // What a .phpt test has to hold, for php-src's runner to run the subject in this configuration.
  struct TestSetup {
    Subject subject;
    std::vector<std::string> extensions;
  };
  virtual TestSetup as_test(const Subject& subject, const Configuration& configuration) const;

  // That line, or else one that has offtrace repeat the run.
  std::string command(const Subject& subject, const Configuration& configuration,
                      const std::string& file) const;

 protected:
  Ini all_settings(const Subject& subject, const Configuration& configuration) const;
};

}  // namespace offtrace::harness
