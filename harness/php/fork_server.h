// A php that has started up once, and forks a child with an empty JIT for each run.
//
// The JIT bakes its thresholds into code at start-up, so a server has one set of settings.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "harness/php/fork_protocol.h"
#include "support/process.h"

namespace offtrace::harness::php {

// The library made from standalone/preload.cpp, in the build tree or the install.
std::optional<std::filesystem::path> find_preload_library();

class ForkServer {
 public:
  // `script` is as the command names it. Returns null if php does not reach the fork.
  static std::unique_ptr<ForkServer> start(support::Command command, const std::string& script,
                                           const std::filesystem::path& library,
                                           support::Seconds patience);
  explicit ForkServer(const support::Command& command) : process_(command, /*with_channel=*/true) {}

  // Returns nothing if the server had died. A run that has to be killed takes the server with it.
  std::optional<support::ProcessResult> run(protocol::Request request,
                                            support::ProcessLimits limits);
  bool is_ready() const { return ready_; }

 private:
  support::Child process_;
  support::ProcessResult start_up_;  // what php printed before the fork belongs to every run
  bool ready_ = true;
};

}  // namespace offtrace::harness::php
