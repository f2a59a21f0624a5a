#include "harness/php/launch/fork_server.h"

#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "harness/php/containment/containment.h"
#include "harness/tuning.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

static_assert(protocol::kChannel == support::Child::kChannel);

constexpr support::Seconds kShortLimit{1};

}  // namespace

std::unique_ptr<ForkServer> ForkServer::start(support::Command command,
                                              std::unique_ptr<Sandbox> sandbox,
                                              const LaunchOptions& options) {
  const fs::path binary = command.arguments.front();
  command.environment[protocol::kServeVariable] = "1";
  command.environment["LD_BIND_NOW"] = "1";  // or every child would look up the same symbols
  if (sandbox) command = sandbox->confine(std::move(command), enter_program());

  auto server = std::make_unique<ForkServer>(command, std::move(sandbox));
  support::Child& process = server->process_;
  pid_t php = 0;
  if (!process.await(server->start_up_, {.timeout = options.start_up_patience}, process.id()) ||
      !process.channel().read_exactly(&php, sizeof php)) {
    return nullptr;
  }
  // A program that only starts php would be left out of every run but the first.
  std::error_code ignored;
  if (!options.is_emulated && !fs::equivalent(fmt::format("/proc/{}/exe", php), binary, ignored))
    return nullptr;
  // What a preloaded script wrote or started would last from run to run.
  if (server->sandbox_ && server->sandbox_->end_run().has_touched_files) return nullptr;
  return server;
}

std::optional<support::ProcessResult> ForkServer::run(protocol::Brief& brief,
                                                      support::ProcessLimits limits) {
  // Short limits are for experiments, many of which run into them. A child that keeps the time
  // itself spares the server, and is not hurried by a busy machine.
  if (limits.timeout < kShortLimit) {
    brief.milliseconds = static_cast<std::uint16_t>(1 + 1000 * limits.timeout.count());
    limits.timeout = 3 * limits.timeout + kShortLimit / 4;
  }
  if (++runs_ < tuning::kRunsBeforeRewinding) brief.rewinds = false;
  const support::Descriptor& channel = process_.channel();
  ready_ = false;
  // Patched code can do anything to its process, so only another experiment may come after it
  // there. And an experiment must not meet the breakpoints that coverage has left.
  std::string request(1, protocol::kRun);
  if (brief.is_patched() ? may_have_breakpoints_ : was_patched_) {
    request.insert(0, 1, protocol::kRetire);
    may_have_breakpoints_ = false;
  }
  was_patched_ = brief.is_patched();
  may_have_breakpoints_ |= brief.breakpoints == protocol::Breakpoints::OnBlocks;
  if (!channel.write_all(request)) return std::nullopt;
  pid_t child = 0;
  // An ending here is that of a child which somebody killed while it waited.
  if (!channel.read_exactly(&child, sizeof child) || protocol::is_ending(child))
    return std::nullopt;
  support::ProcessResult result = start_up_;
  if (!process_.await(result, limits, child)) return result;
  int ending = 0;
  if (!channel.read_exactly(&ending, sizeof ending)) return std::nullopt;
  result.set_wait_status(protocol::wait_status_of(ending));
  if (brief.milliseconds != 0 && result.signal == SIGVTALRM)
    result.end = support::ProcessResult::End::TimedOut;
  ready_ = true;
  return result;
}

}  // namespace offtrace::harness::php
