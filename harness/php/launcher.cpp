#include "harness/php/launcher.h"

#include <algorithm>
#include <fstream>
#include <span>

#include "harness/php/containment.h"
#include "harness/php/messages.h"
#include "harness/process_outcome.h"
#include "harness/tuning.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// Backstops for what memory_limit does not count, or a program that lifts it.
constexpr std::uint64_t kAddressSpace = std::uint64_t{2} << 30;
constexpr std::uint64_t kFileSize = 64U << 20;
// Of output that is passed on as it comes, how much is kept to read PHP's last words from.
constexpr std::size_t kStreamKept = 64U << 20;

}  // namespace

Outcome Launcher::run(const Subject& subject, Ini ini, const RunOptions& options) {
  scratch_.clear(kProgramName);

  return launch(subject, std::move(ini), options, false);
}

Outcome Launcher::run_patched(const Subject& subject, Ini ini, const RunOptions& options,
                              std::span<protocol::Patch> patches) {
  const std::span bytes(reinterpret_cast<char*>(patches.data()), patches.size_bytes());
  scratch_.clear(kProgramName);
  const std::filesystem::path file =
      scratch_.put(protocol::kPatchFile, {bytes.data(), bytes.size()});
  Outcome outcome = launch(subject, std::move(ini), options, true);
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return outcome;
}

Outcome Launcher::launch(const Subject& subject, Ini ini, const RunOptions& options, bool patched) {
  const bool in_place = !options_.contained && !subject.origin.empty();
  const std::filesystem::path script =
      in_place ? subject.origin : scratch_.put(kProgramName, subject.script);
  for (const auto& [name, text] : subject.files) scratch_.put(name, text);
  ini.try_emplace("memory_limit", std::to_string(options.limits.max_memory));
  if (options_.contained) contain(ini, scratch_.path());
  support::Command command = command_for(subject, ini, script);
  if (in_place) command.folder.clear();

  const auto without_scratch_path = [&](std::string_view text) {
    return support::replace_all(
        support::replace_all(text, (scratch_ / kProgramName).native(), options.shown_path),
        scratch_.path().native(), ".");
  };
  support::ProcessLimits limits{.timeout = options.limits.timeout,
                                .max_output = options.limits.max_output,
                                .test_signal = options.test_signal};
  std::string streamed;
  if (options.on_output) {
    limits.on_output = [&](std::string_view bytes) {
      if (streamed.size() > kStreamKept) streamed.erase(0, kStreamKept / 2);
      streamed += bytes;
      options.on_output(without_scratch_path(bytes));
    };
  }
  std::optional<support::ProcessResult> process;
  // Children would share a place in the input, and later requests need the shutdown that they skip.
  const bool can_fork = subject.input.empty() && subject.requests == 1;
  if (options_.preload_library && can_fork && !options.fresh_process) {
    process = run_forked(command, {.long_log = options.feedback, .patched = patched}, limits);
  }
  if (!process && patched) return {.end = End::Unavailable, .message = "the fork server is gone"};
  if (!process) process = support::run_process(command, limits);

  process->output = without_scratch_path(options.on_output ? streamed : process->output);
  process->errors = without_scratch_path(process->errors);
  Outcome outcome = outcome_of(std::move(*process), options.limits);
  read_last_words(outcome);
  if (options_.contained) notice_containment(outcome);
  if (options.on_output) outcome.output.clear();
  return outcome;
}

support::Command Launcher::command_for(const Subject& subject, const Ini& ini,
                                       const std::filesystem::path& script) const {
  support::Command command{.arguments = options_.command,
                           .folder = scratch_.path(),
                           .environment = options_.environment};
  if (options_.contained) {
    command.max_address_space = options_.limit_address_space ? kAddressSpace : 0;
    command.max_file_size = kFileSize;
  }
  command.environment.insert(subject.environment.begin(), subject.environment.end());
  if (!subject.input.empty()) command.input = scratch_.put(".input", subject.input);
  command.arguments.emplace_back("-n");
  if (subject.requests > 1)
    command.arguments.insert(command.arguments.end(),
                             {"--repeat", std::to_string(subject.requests)});
  for (std::string& word : php_arguments(ini)) command.arguments.push_back(std::move(word));
  command.arguments.push_back(script);
  command.arguments.insert(command.arguments.end(), subject.arguments.begin(),
                           subject.arguments.end());
  return command;
}

std::optional<support::ProcessResult> Launcher::run_forked(const support::Command& command,
                                                           protocol::Request request,
                                                           const support::ProcessLimits& limits) {
  servers_.remove_if([](const Server& server) { return !server.process->is_ready(); });
  const auto found = std::find_if(servers_.begin(), servers_.end(),
                                  [&](const Server& server) { return server.command == command; });
  if (found != servers_.end()) {
    servers_.splice(servers_.begin(), servers_, found);
  } else {
    auto started = ForkServer::start(command, scratch_ / kProgramName, *options_.preload_library,
                                     options_.start_up_patience);
    if (!started) return std::nullopt;
    servers_.push_front({command, std::move(started)});
    if (servers_.size() > tuning::kMostServers) servers_.pop_back();
  }
  std::optional<support::ProcessResult> result = servers_.front().process->run(request, limits);
  has_forked_ |= result.has_value();
  return result;
}

}  // namespace offtrace::harness::php
