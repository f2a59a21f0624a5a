// Runs one php binary on a subject: contained, and through a fork server where it can.
//
// A run starts on the cheapest footing: forked from a server that has these settings, with no layer
// to write to and no right to start a process. If the supervisor stops it for wanting one of those,
// nothing has happened yet that anyone could see. So the need is noted for that program, and the
// run is made again from its start in a process of its own. Needs only grow, so that comes to an
// end.
//
// Servers are kept by their command lines, and the least lately used one makes room. One goes back
// into that list only if its last run ended in good order.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "harness/model/target.h"
#include "harness/php/launch/block_table.h"
#include "harness/php/launch/fork_server.h"
#include "harness/php/launch/invocation.h"
#include "harness/php/launch/needs.h"

namespace offtrace::harness::php {

class Launcher {
 public:
  explicit Launcher(LaunchOptions options)
      : options_(std::move(options)), control_(options_.containment) {}

  const LaunchOptions& options() const { return options_; }
  // Where a subject's other files go.
  const std::filesystem::path& own_folder() const { return control_.own_folder(); }

  // Runs the subject under `php -n` with these settings.
  Outcome run(const Subject& subject, Ini ini, const RunOptions& options) {
    return run(subject, std::move(ini), options, options_.pins);
  }
  Outcome run(const Subject& subject, Ini ini, const RunOptions& options, protocol::Pins pins);
  // The same in a child whose code is patched first, if there is a fork server.
  Outcome run_patched(const Subject& subject, Ini ini, const RunOptions& options,
                      std::span<const protocol::Patch> patches);
  // Notes in `breakpoints` which of them such a run reaches.
  void watch(const Subject& subject, Ini ini, const RunOptions& options,
             std::span<protocol::Patch> breakpoints);

  // Has to come before a run that asks for RunOptions::blocks.
  void cover(std::span<const protocol::Patch> block_breakpoints) {
    if (!blocks_) blocks_.emplace(control_, block_breakpoints);
  }

  bool has_forked() const { return has_forked_; }
  // What the library said of the last run.
  const protocol::Brief::Report& report() { return control_.brief().report; }

 private:
  struct Launch {
    const Subject& subject;
    Ini ini;
    const RunOptions& options;
    protocol::Pins pins;
    std::span<const protocol::Patch> patches;
    bool watches_branches = false;
    Switchboard* switchboard = nullptr;

    bool is_patched() const { return watches_branches || !patches.empty(); }
  };
  struct Attempt {
    std::optional<support::ProcessResult> process;
    Sandbox::Aftermath aftermath;
    std::vector<Reply> replies;
    std::vector<Doubt> gaps;  // of a visit
    std::vector<Omission> left_out;
    std::map<int, std::string> descriptors;  // what it wrote to those that offtrace inherited

    bool timed_out() const {
      return process && process->end == support::ProcessResult::End::TimedOut;
    }
  };
  struct Server {
    support::Command command;
    std::unique_ptr<ForkServer> process;
    bool is_muted;  // each run repeats what it printed as it preloaded, or did not
    std::uint64_t preloaded;
  };

  Outcome launch(Launch launch);
  std::optional<Outcome> refuse(const Launch& launch);
  protocol::Pins pins_for(const Launch& launch) const;
  Attempt attempt(const Launch& launch, const support::ProcessLimits& limits);
  void take_descriptors(Attempt& attempt) const;
  void recall_needs(const Subject& subject);
  bool meet_needs(const Subject& subject, const Sandbox::Aftermath& aftermath);
  bool need_real_script(const Subject& subject);
  std::optional<Attempt> run_forked(const support::Command& command, std::uint64_t preloaded,
                                    const support::ProcessLimits& limits);
  Attempt run_fresh(support::Command command, const Launch& launch,
                    const support::ProcessLimits& limits);
  bool is_alone() const;
  std::unique_ptr<Sandbox> make_sandbox(bool has_server, const std::filesystem::path& stand_in = {},
                                        Switchboard* switchboard = nullptr);
  Outcome read_outcome(Attempt attempt, const Limits& limits);
  std::string without_own_paths(std::string_view text) const;

  LaunchOptions options_;
  ControlFolder control_;
  std::optional<BlockTable> blocks_;
  Needs needs_;  // of the program that is being run
  std::map<std::string, Needs> known_needs_;
  std::list<Server> servers_;  // the last is the next to go
  bool has_forked_ = false;
};

}  // namespace offtrace::harness::php
