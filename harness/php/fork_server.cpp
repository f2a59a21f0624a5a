#include "harness/php/fork_server.h"

#include <fmt/core.h>

#include <csignal>
#include <cstdlib>

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

static_assert(protocol::kChannel == support::Child::kChannel);

constexpr support::Seconds kShortLimit{1};

void prepend(support::Command& command, const char* variable, const std::string& entry) {
  const char* present = std::getenv(variable);
  command.environment[variable] =
      present != nullptr && *present != '\0' ? fmt::format("{}:{}", entry, present) : entry;
}

}  // namespace

std::optional<fs::path> find_preload_library() {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const fs::path& place : {folder, folder / OFFTRACE_BIN_TO_LIBRARY}) {
    const fs::path library = place / OFFTRACE_PRELOAD_LIBRARY;
    if (fs::exists(library, ignored)) return library.lexically_normal();
  }
  return std::nullopt;
}

std::unique_ptr<ForkServer> ForkServer::start(support::Command command, const std::string& script,
                                              const fs::path& library, support::Seconds patience) {
  // LD_PRELOAD cannot hold a path with a space in it, but LD_LIBRARY_PATH can.
  const bool has_space = library.native().find(' ') != std::string::npos;
  if (has_space) prepend(command, "LD_LIBRARY_PATH", library.parent_path());
  prepend(command, "LD_PRELOAD", has_space ? library.filename() : library);
  command.environment[protocol::kScriptVariable] = script;
  command.environment["LD_BIND_NOW"] = "1";  // or every child would look up the same symbols

  auto server = std::make_unique<ForkServer>(command);
  support::Child& process = server->process_;
  pid_t php = 0;
  if (!process.await(server->start_up_, {.timeout = patience}, process.id()) ||
      !process.channel().read_exactly(&php, sizeof php)) {
    return nullptr;
  }
  // A program that only starts php would be left out of every run but the first.
  std::error_code ignored;
  if (!fs::equivalent(fmt::format("/proc/{}/exe", php), command.arguments.front(), ignored)) {
    return nullptr;
  }
  return server;
}

std::optional<support::ProcessResult> ForkServer::run(protocol::Request request,
                                                      support::ProcessLimits limits) {
  // Short limits are for experiments, many of which run into them. A child that keeps the time
  // itself spares the server, and is not hurried by a busy machine.
  if (limits.timeout < kShortLimit) {
    request.milliseconds = static_cast<std::uint16_t>(1 + 1000 * limits.timeout.count());
    limits.timeout = 3 * limits.timeout + kShortLimit / 4;
  }
  const support::Descriptor& channel = process_.channel();
  ready_ = false;
  if (!channel.write_all({reinterpret_cast<const char*>(&request), sizeof request}))
    return std::nullopt;
  pid_t child = 0;
  // An ending here is that of a child which somebody killed while it waited.
  if (!channel.read_exactly(&child, sizeof child) || protocol::is_ending(child))
    return std::nullopt;
  support::ProcessResult result = start_up_;
  if (!process_.await(result, limits, child)) return result;
  int ending = 0;
  if (!channel.read_exactly(&ending, sizeof ending)) return std::nullopt;
  result.set_wait_status(protocol::wait_status_of(ending));
  if (request.milliseconds != 0 && result.signal == SIGVTALRM)
    result.end = support::ProcessResult::End::TimedOut;
  ready_ = true;
  return result;
}

}  // namespace offtrace::harness::php
