// Starts one php binary on a script in a scratch folder, through a fork server where it can.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/php/fork_server.h"
#include "harness/target.h"
#include "support/files.h"

namespace offtrace::harness::php {

struct LaunchOptions {
  std::vector<std::string> command;  // any wrapper, then the binary
  std::map<std::string, std::string> environment;
  bool contained = true;
  bool limit_address_space = false;  // sanitizers and valgrind reserve terabytes
  std::optional<std::filesystem::path> preload_library;  // none: a process for each run
  support::Seconds start_up_patience{10};
};

class Launcher {
 public:
  explicit Launcher(LaunchOptions options) : options_(std::move(options)) {}

  const LaunchOptions& options() const { return options_; }
  // Runs the program under `php -n` with exactly these settings, and those of containment.
  Outcome run(const Subject& subject, Ini ini, const RunOptions& options);
  // The same in a child whose code is patched first, if there is a fork server. Notes in `patches`
  // which breakpoints were reached.
  Outcome run_patched(const Subject& subject, Ini ini, const RunOptions& options,
                      std::span<protocol::Patch> patches);
  bool has_forked() const { return has_forked_; }

 private:
  struct Server {
    support::Command command;
    std::unique_ptr<ForkServer> process;
  };

  Outcome launch(const Subject& subject, Ini ini, const RunOptions& options, bool patched);
  support::Command command_for(const Subject& subject, const Ini& ini,
                               const std::filesystem::path& script) const;
  std::optional<support::ProcessResult> run_forked(const support::Command& command,
                                                   protocol::Request request,
                                                   const support::ProcessLimits& limits);

  LaunchOptions options_;
  support::ScratchFolder scratch_;
  std::list<Server> servers_;  // the most recently used first
  bool has_forked_ = false;
};

}  // namespace offtrace::harness::php
