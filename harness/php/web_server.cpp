#include "harness/php/web_server.h"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cctype>
#include <csignal>
#include <thread>

#include "harness/configuration.h"
#include "harness/php/fastcgi.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

constexpr std::string_view kFpmSettings = R"([global]
error_log = /dev/null
log_level = warning
log_limit = 1048576
process_control_timeout = 2
[offtrace]
listen = "{}"
pm = static
pm.max_children = 1
clear_env = no
catch_workers_output = yes
decorate_workers_output = no
security.limit_extensions =
)";

std::filesystem::path socket_in(const ControlFolder& control) {
  return control.path() / protocol::kToolFolder / "socket";
}

// As a web server would route it: to a script beside the entry script, or else to that one.
std::filesystem::path script_for(std::string_view path, const std::filesystem::path& entry) {
  const std::filesystem::path named = (entry.parent_path() / path.substr(1)).lexically_normal();
  std::error_code missing;
  return named.extension() == ".php" && is_regular_file(named, missing) ? named : entry;
}

Environment variables_for(const WebRequest& request, const std::filesystem::path& entry) {
  const std::size_t mark = std::min(request.target.find('?'), request.target.size());
  const std::filesystem::path script = script_for(request.target.substr(0, mark), entry);
  Environment variables = {
      {"GATEWAY_INTERFACE", "CGI/1.1"},
      {"SERVER_PROTOCOL", "HTTP/1.1"},
      {"SERVER_NAME", "localhost"},
      {"SERVER_PORT", "80"},
      {"HTTP_HOST", "localhost"},
      {"REMOTE_ADDR", "127.0.0.1"},
      {"REDIRECT_STATUS", "200"},
      {"REQUEST_METHOD", request.method},
      {"REQUEST_URI", request.target},
      {"QUERY_STRING", request.target.substr(std::min(mark + 1, request.target.size()))},
      {"DOCUMENT_ROOT", entry.parent_path()},
      {"SCRIPT_FILENAME", script},
      {"SCRIPT_NAME", "/" + script.lexically_relative(entry.parent_path()).native()}};
  if (!request.body.empty()) {
    variables["CONTENT_LENGTH"] = std::to_string(request.body.size());
    variables["CONTENT_TYPE"] = "application/x-www-form-urlencoded";
  }
  for (auto [name, value] : request.headers) {
    for (char& letter : name)
      letter =
          letter == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    variables[name == "CONTENT_TYPE" ? name : "HTTP_" + name] = value;
  }
  return variables;
}

// Without the headers that every response has, a plain script prints what it does under `php`.
std::string without_usual_headers(std::string_view response) {
  const std::size_t end = response.find("\r\n\r\n");
  if (end == std::string_view::npos) return std::string(response);
  std::string kept;
  for (const std::string_view header : support::split_lines(response.substr(0, end))) {
    if (!header.starts_with("X-Powered-By: PHP") && !header.starts_with("Content-type: text/html"))
      kept.append(support::trim(header)).push_back('\n');
  }
  return kept.append(response.substr(end + 4));
}

// Returns false if the server did not answer them all.
bool send_all(const Subject& subject, const ControlFolder& control, const std::stop_token& stop,
              std::uint64_t max_output, Response& all) {
  const std::filesystem::path entry =
      subject.place ? subject.place->real_path() : control.own_folder() / kProgramName;
  std::vector<WebRequest> requests = subject.web_requests;
  if (requests.empty()) requests = {{subject.input.empty() ? "GET" : "POST", "/", subject.input}};
  for (unsigned round = 0; round < subject.requests; ++round) {
    for (const WebRequest& request : requests) {
      if (requests.size() * subject.requests > 1)
        all.output += fmt::format("\n=== {} {}\n", request.method, request.target);
      const Response response = ask_server(socket_in(control), variables_for(request, entry),
                                           request.body, max_output, stop);
      all.output += without_usual_headers(response.output);
      all.errors += response.errors;
      if (!response.is_whole || all.output.size() > max_output) return false;
    }
  }
  return true;
}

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

std::vector<std::string> server_arguments(Sapi sapi, const ControlFolder& control, Ini ini) {
  // A server has no switch but the general one, and should tell of errors as `php` does.
  if (ini.contains("opcache.enable_cli")) ini["opcache.enable"] = ini.at("opcache.enable_cli");
  ini.try_emplace("html_errors", "0");
  ini["max_execution_time"] = "0";
  std::vector<std::string> words = php_arguments(ini);
  std::filesystem::remove(socket_in(control));
  if (sapi == Sapi::Cgi) {
    words.insert(words.end(), {"-b", socket_in(control)});
  } else {
    words.insert(words.end(),
                 {"--nodaemonize", "--force-stderr", "--allow-to-run-as-root", "--fpm-config",
                  control.put("fpm.conf", fmt::format(kFpmSettings, socket_in(control).native()))});
  }
  return words;
}

support::ProcessResult serve_requests(Sapi sapi, const support::Command& command,
                                      const ControlFolder& control, const Subject& subject,
                                      const support::ProcessLimits& limits) {
  using End = support::ProcessResult::End;
  std::filesystem::remove(socket_in(control));
  Response all;
  support::ProcessResult result;
  {
    // The server ends first, which frees a client that waits for it.
    std::jthread client;
    support::Child server(command, /*with_channel=*/false);
    // Unlike its id, this cannot come to mean another process.
    support::Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, server.id(), 0)));
    if (!process.is_open()) support::throw_errno("cannot watch the server");
    client = std::jthread([&, process = std::move(process)](const std::stop_token& stop) {
      all.is_whole = send_all(subject, control, stop, limits.max_output, all);
      // Once a new worker answers, php-fpm has logged the end of the old one.
      if (sapi == Sapi::Fpm && !all.is_whole)
        ask_server(socket_in(control), {{"REQUEST_METHOD", "GET"}}, {}, limits.max_output, stop);
      // A php-cgi that has broken off is about to die of its own cause.
      if (sapi == Sapi::Fpm || all.is_whole || all.output.size() > limits.max_output)
        syscall(SYS_pidfd_send_signal, process.number(), sapi == Sapi::Fpm ? SIGQUIT : SIGKILL,
                nullptr, 0);
    });
    server.await(result, {.timeout = limits.timeout}, server.id());
  }
  if (all.is_whole && result.end != End::TimedOut) {
    result.end = End::Exited;
    result.signal = 0;
    result.exit_code = support::contains(all.output, "\nFatal error: ") ? 255 : 0;
  }
  if (sapi == Sapi::Fpm) note_death_of_worker(result);
  if (all.output.size() > limits.max_output) result.end = End::OutputLimit;
  result.output += all.output;
  result.errors += all.errors;
  if (limits.on_output) limits.on_output(std::exchange(result.output, {}));
  return result;
}

}  // namespace offtrace::harness::php
