// A php that has started up once, and forks a child with an empty JIT for each run.
//
// The JIT bakes its thresholds into code at start-up, so a server has one set of settings.
#pragma once

#include <memory>
#include <optional>

#include "harness/php/containment/sandbox.h"
#include "harness/php/launch/invocation.h"
#include "harness/php/preload/fork_protocol.h"
#include "support/process.h"

namespace offtrace::harness::php {

class ForkServer {
 public:
  // The command loads the library. Returns null if php does not reach the fork.
  static std::unique_ptr<ForkServer> start(support::Command command,
                                           std::unique_ptr<Sandbox> sandbox,
                                           const LaunchOptions& options);
  ForkServer(const support::Command& command, std::unique_ptr<Sandbox> sandbox)
      : sandbox_(std::move(sandbox)), process_(command, /*with_channel=*/true) {}

  Sandbox* sandbox() const { return sandbox_.get(); }  // null if containment needs none

  // Runs what `brief` says. Returns nothing if the server had died. A run that has to be killed
  // takes the server with it.
  std::optional<support::ProcessResult> run(protocol::Brief& brief, support::ProcessLimits limits);
  bool is_ready() const { return ready_; }

 private:
  std::unique_ptr<Sandbox> sandbox_;
  support::Child process_;
  support::ProcessResult start_up_;  // what php printed before the fork belongs to every run
  std::uint64_t runs_ = 0;
  bool was_patched_ = false;
  bool may_have_breakpoints_ = false;
  bool ready_ = true;
};

}  // namespace offtrace::harness::php
