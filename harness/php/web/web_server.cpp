#include "harness/php/web/web_server.h"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "harness/model/configuration.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

constexpr std::string_view kFpmSettings = R"([global]
error_log = /dev/null
log_level = warning
log_limit = 1048576
process_control_timeout = 2
)";
constexpr std::string_view kPoolSettings = R"([offtrace{}]
listen = "{}"
pm = static
pm.max_children = 1
pm.max_requests = {}
clear_env = no
catch_workers_output = yes
decorate_workers_output = no
security.limit_extensions =
)";

// php-fpm outlives its worker, and says in its log what became of it.
void note_death_of_worker(support::ProcessResult& result) {
  constexpr std::string_view kDeath = " exited on signal ";
  const std::size_t at = result.errors.find(kDeath);
  if (at == std::string::npos) return;
  result.end = support::ProcessResult::End::Signalled;
  result.signal = std::atoi(result.errors.c_str() + at + kDeath.size());
  result.errors.erase(result.errors.rfind('\n', at) + 1);
}

}  // namespace

std::vector<std::string> server_arguments(Sapi sapi, const ControlFolder& control,
                                          const Subject& subject, Ini ini) {
  // A server has no switch but the general one, and should tell of errors as `php` does.
  if (ini.contains("opcache.enable_cli")) ini["opcache.enable"] = ini.at("opcache.enable_cli");
  ini.try_emplace("html_errors", "0");
  ini.try_emplace("max_execution_time", "0");
  if (std::ranges::count(subject.web_requests, Event::Reset, &WebRequest::event) > 0) {
    ini.erase("opcache.restrict_api");
    control.open_tools_to_scripts(ini);
  }
  std::vector<std::string> words = php_arguments(ini);
  if (sapi == Sapi::Cgi) {
    words.insert(words.end(), {"-b", socket_of(0, control)});
    return words;
  }
  // The pools of one php-fpm share its opcache, just as the workers of one pool do.
  std::string pools(kFpmSettings);
  const std::vector<std::size_t> counts = count_requests(subject);
  for (unsigned worker = 0; worker < subject.workers; ++worker) {
    pools +=
        fmt::format(kPoolSettings, worker, socket_of(worker, control).native(), counts[worker]);
    for (const std::string& name : subject.locked) {
      // Each keeps the value that -d has given it.
      if (ini.contains(name)) pools += fmt::format("php_admin_value[{0}] = ${{{0}}}\n", name);
    }
  }
  words.insert(words.end(), {"--nodaemonize", "--force-stderr", "--allow-to-run-as-root",
                             "--fpm-config", control.put("fpm.conf", pools)});
  return words;
}

support::ProcessResult serve(Sapi sapi, const support::Command& command, Visit& visit,
                             const support::ProcessLimits& limits) {
  using End = support::ProcessResult::End;
  support::ProcessResult result;
  const int stop_signal = sapi == Sapi::Fpm ? SIGQUIT : SIGKILL;
  bool was_stopped = false;
  bool has_served_all = false;
  {
    // The server ends first, which frees a client that waits for it.
    std::jthread client;
    support::Child server(command, /*with_channel=*/false);
    // Unlike its id, this cannot come to mean another process.
    support::Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, server.id(), 0)));
    if (!process.is_open()) support::throw_errno("cannot watch the server");
    client = std::jthread([&, process = std::move(process)](const std::stop_token& stop) {
      has_served_all = visit.make(stop);
      if (has_served_all && sapi == Sapi::Cgi)
        return;  // which is its own worker, and ends by itself
      was_stopped = !stop.stop_requested();
      syscall(SYS_pidfd_send_signal, process.number(), stop_signal, nullptr, 0);
    });
    server.await(result, {.timeout = limits.timeout, .awaits_orphans = limits.awaits_orphans},
                 server.id());
  }
  // A server that has died by itself keeps its own ending.
  if (was_stopped ? result.succeeded() || result.signal == stop_signal
                  : has_served_all && sapi == Sapi::Cgi && result.end == End::Exited) {
    result.end = End::Exited;
    result.signal = 0;
    result.exit_code = std::ranges::any_of(visit.replies, &Reply::had_fatal_error) ? 255 : 0;
  }
  if (sapi == Sapi::Fpm) note_death_of_worker(result);
  if (visit.output.size() > limits.max_output) result.end = End::OutputLimit;
  result.output += visit.output;
  result.errors += visit.errors;
  if (limits.on_output) limits.on_output(std::exchange(result.output, {}));
  return result;
}

}  // namespace offtrace::harness::php
