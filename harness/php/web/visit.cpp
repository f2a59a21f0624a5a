#include "harness/php/web/visit.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <condition_variable>

#include "harness/site/route.h"
#include "harness/tuning.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

constexpr std::string_view kEndOfHeaders = "\r\n\r\n";

// Only a script can reset opcache. Its own .user.ini keeps the user's code and any prelude out.
constexpr std::string_view kResetScript = R"(<?php
if (ini_get('opcache.enable') && !(function_exists('opcache_reset') && @opcache_reset())) echo 'denied';
)";

struct Step {
  const WebRequest* request;
  unsigned worker;
};

// The workers take turns, and each round or new visitor starts with the next one.
std::vector<Step> steps_of(const Subject& subject) {
  static const WebRequest kDefault;
  std::vector<Step> steps;
  unsigned first = 0;
  for (unsigned round = 0; round < subject.requests; ++round, ++first) {
    unsigned turn = first;
    if (subject.web_requests.empty()) steps.push_back({&kDefault, turn % subject.workers});
    for (const WebRequest& request : subject.web_requests) {
      steps.push_back({&request, turn % subject.workers});
      if (!request.event()) ++turn;
      if (request.event() == Event::Forget) turn = ++first;
    }
  }
  return steps;
}

WebRequest as_given(const WebRequest& request, const Subject& subject) {
  if (!subject.web_requests.empty() || subject.input.empty()) return request;
  return {"POST", "/", subject.input};
}

Environment variables_for(const WebRequest& request, const std::filesystem::path& entry) {
  const Route route = route_for(request.path(), entry);
  Environment variables = {{"GATEWAY_INTERFACE", "CGI/1.1"},
                           {"SERVER_PROTOCOL", "HTTP/1.1"},
                           {"HTTP_HOST", "localhost"},
                           {"REMOTE_ADDR", "127.0.0.1"},
                           {"REDIRECT_STATUS", "200"},
                           {"REQUEST_METHOD", request.method},
                           {"REQUEST_URI", request.target},
                           {"QUERY_STRING", std::string(query_of(request.target))},
                           {"DOCUMENT_ROOT", entry.parent_path()},
                           {"SCRIPT_FILENAME", route.script},
                           {"SCRIPT_NAME", route.name}};
  if (!route.path_info.empty()) variables["PATH_INFO"] = route.path_info;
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
  const auto scheme = variables.extract("HTTP_SCHEME");
  const bool is_secure = scheme && scheme.mapped() == "https";
  if (is_secure) variables.insert({{"HTTPS", "on"}, {"REQUEST_SCHEME", "https"}});
  const std::string host = variables["HTTP_HOST"];
  const std::size_t colon = host.ends_with(']') ? std::string::npos : host.rfind(':');
  variables["SERVER_NAME"] = host.substr(0, colon);
  variables["SERVER_PORT"] = colon != std::string::npos ? host.substr(colon + 1)
                             : is_secure                ? "443"
                                                        : "80";
  return variables;
}

// Without the headers that every response has, a plain script prints what it does under `php`.
std::string without_usual_headers(std::string_view response) {
  static const Pattern kUsual(
      R"(^(?:X-Powered-By: PHP/\d\S*|Content-type: text/html; charset=UTF-8)$)");
  const std::size_t end = response.find(kEndOfHeaders);
  if (end == std::string_view::npos) return std::string(response);
  std::string kept;
  for (const std::string_view header : support::split_lines(response.substr(0, end))) {
    if (!kUsual.matches(support::trim(header))) kept.append(support::trim(header)).push_back('\n');
  }
  return kept.append(response.substr(end + kEndOfHeaders.size()));
}

// Its status is 0 for a response that is missing or cut short.
Page page_in(const Response& response, const WebRequest& request) {
  const std::string_view output = response.output;
  const std::size_t end = output.find(kEndOfHeaders);
  if (!response.is_whole || end == std::string::npos) return {};
  Page page = {.body = output.substr(end + kEndOfHeaders.size())};
  for (const std::string_view line : support::split_lines(output.substr(0, end))) {
    const std::size_t colon = line.find(':');
    page.headers.emplace_back(support::to_lower(line.substr(0, colon)),
                              support::trim(line.substr(colon + 1)));
  }
  const auto number_in = [&](std::string_view name, long otherwise) {
    return page.header(name).empty() ? otherwise : std::atol(page.header(name).data());
  };
  page.status = static_cast<int>(number_in("status", 200));
  const bool has_body = request.method != "HEAD" && page.status != 304;
  if (has_body && std::ssize(page.body) < number_in("content-length", 0)) page.status = 0;
  return page;
}

}  // namespace

std::filesystem::path socket_of(unsigned worker, const ControlFolder& control) {
  return control.path() / protocol::kToolFolder / fmt::format("socket{}", worker);
}

std::vector<std::size_t> count_requests(const Subject& subject) {
  std::vector<std::size_t> counts(subject.workers);
  for (const auto& [request, worker] : steps_of(subject))
    counts[worker] += request->event().value_or(Event::Reset) == Event::Reset ? 1 : 0;
  return counts;
}

std::string why_not_served(const Subject& subject) {
  if (!subject.arguments.empty() || !subject.other_command.empty())
    return "a server runs a script, and gives it no arguments but a --request-list";
  if (!subject.web_requests.empty() &&
      std::ranges::all_of(subject.web_requests,
                          [](const auto& each) { return each.event().has_value(); }))
    return "there is no request between its events";
  for (const WebRequest& request : subject.web_requests) {
    if (request.event() == Event::Touch && subject.is_command) {
      const std::filesystem::path file =
          subject.place.value().real_path().parent_path() / request.target;
      if (std::error_code missing; !exists(file, missing))
        return fmt::format("the request list touches {}, which is not there", file.string());
    }
    if (request.event()) continue;
    if (const std::optional<std::string> name = too_long_among(variables_for(request, "/")))
      return fmt::format("{} {:.60} can get no reply: php takes no {} of more than 64 KB",
                         request.method, request.target, *name);
  }
  return {};
}

Visit::Visit(const Subject& subject, ControlFolder& control, Switchboard* switchboard,
             std::uint64_t max_output)
    : subject_(subject),
      control_(control),
      switchboard_(switchboard),
      max_output_(max_output),
      entry_(subject.place ? subject.place->real_path() : control.own_folder() / kProgramName) {
  for (const Step& step : steps_of(subject)) {
    if (!step.request->event()) replies.push_back({as_given(*step.request, subject).heading()});
  }
  for (unsigned worker = 0; worker < subject.workers; ++worker) remove(socket_of(worker, control));
  protocol::Brief& brief = control.brief();
  brief.request_clock = 0;
  if (brief.touches.count > 0) brief.touches = {};
}

bool Visit::make(const std::stop_token& stop) {
  std::size_t sent = 0;
  for (const auto& [request, worker] : steps_of(subject_)) {
    const std::optional<Event> event = request->event();
    if (!event && !send(as_given(*request, subject_), sent++, worker, stop)) return false;
    if (event == Event::Reset && !reset(worker, stop)) return false;
    if (event == Event::Touch) touch(request->target);
    if (event == Event::Wait) wait(support::Seconds(std::atof(request->target.c_str())), stop);
    if (event == Event::Forget) visitor_.forget();
  }
  if (const std::optional<Doubt> doubt = visitor_.doubt()) gaps.push_back(*doubt);
  left_out = visitor_.omissions();
  return true;
}

bool Visit::send(const WebRequest& request, std::size_t index, unsigned worker,
                 const std::stop_token& stop) {
  protocol::Brief& brief = control_.brief();
  Reply& reply = replies[index];
  if (replies.size() > 1) output += reply.heading();
  brief.request_number = request.repeats.value_or(index);
  if (switchboard_ != nullptr)
    brief.request_clock = switchboard_->begin_request(brief.request_number, brief.request_clock);
  brief.clock_after_request = brief.request_clock;
  const WebRequest whole = visitor_.prepare(request);
  const Environment variables = variables_for(whole, entry_);
  if (too_long_among(variables)) return false;

  const std::atomic_ref fatal_bytes(brief.report.fatal_error_bytes);
  const std::uint32_t before = fatal_bytes;
  const std::filesystem::path socket = socket_of(worker, control_);
  const Response response = ask_server(socket, variables, whole.body, max_output_, stop);
  const Page page = page_in(response, request);
  reply.status = page.status;
  output += without_usual_headers(response.output);
  errors += response.errors;
  if (output.size() > max_output_) return false;
  visitor_.take(request, page);
  // Once a new worker answers, php-fpm has also logged the end of the old one.
  await_worker(socket, stop);
  brief.request_clock = brief.clock_after_request + tuning::kTimeBetweenRequests.count();
  reply.had_fatal_error = fatal_bytes != before ||
                          support::contains(response.output, "\nFatal error: ") ||
                          support::contains(response.errors, "PHP Fatal error: ");
  return response.is_whole;
}

bool Visit::reset(unsigned worker, const std::stop_token& stop) {
  const std::filesystem::path folder = control_.path() / protocol::kToolFolder / "reset";
  create_directory(folder);
  control_.put(folder / ".user.ini", "auto_prepend_file=\nauto_append_file=\n");
  const std::filesystem::path socket = socket_of(worker, control_);
  const Response response =
      ask_server(socket, variables_for({}, control_.put(folder / "reset.php", kResetScript)), "",
                 max_output_, stop);
  if (!response.output.ends_with(kEndOfHeaders))
    gaps.push_back({Reason::NoWork, "your settings keep a script from calling opcache_reset()"});
  await_worker(socket, stop);
  return response.is_whole;
}

void Visit::touch(const std::string& name) {
  protocol::Brief& brief = control_.brief();
  std::filesystem::path file = entry_.parent_path() / name;
  if (file == entry_ && brief.stands_in) file = control_.path() / protocol::kStandInFile;
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || brief.touches.count == protocol::Touches::kMost) return;
  protocol::Touches::Entry& entry = brief.touches.find(status.st_ino);
  entry.inode = status.st_ino;
  brief.touches.count += entry.seconds++ == 0 ? 1 : 0;
}

// It takes real time only where something lives by that.
void Visit::wait(support::Seconds time, const std::stop_token& stop) {
  protocol::Brief& brief = control_.brief();
  brief.request_clock += std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
  if (brief.pins.epoch != 0 && brief.report.started && brief.report.children == 0 &&
      (switchboard_ == nullptr || !switchboard_->records()))
    return;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace offtrace::harness::php
