#include "harness/model/web_request.h"

#include <fmt/core.h>

#include <filesystem>

#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

// Removes and returns the first word.
std::string_view next_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = support::trim(line.substr(word.size()));
  return word;
}

bool is_named(const WebRequest::Header& header, std::string_view name) {
  return support::to_lower(header.first) == support::to_lower(name);
}

bool fits_on_line(std::string_view body) {
  return support::printable(body) == body && support::trim(body) == body &&
         !support::contains(body, "\n") &&
         (!support::contains(body, " #") || body.starts_with('{'));  // or it would start a comment
}

}  // namespace

WebRequest WebRequest::of(Event event, std::string argument) {
  return {std::string(kEventNames.at(static_cast<std::size_t>(event))), std::move(argument)};
}

WebRequest WebRequest::split(std::string_view line) {
  WebRequest request;
  if (!line.starts_with('/')) request.method = next_word(line);
  request.target = request.event() ? std::exchange(line, {}) : next_word(line);
  request.body = line;
  return request;
}

std::optional<WebRequest::Header> WebRequest::split_header(std::string_view line) {
  const std::string_view name = next_word(line);
  if (!name.ends_with(':')) return std::nullopt;
  return Header(name.substr(0, name.size() - 1), line);
}

std::optional<Event> WebRequest::event() const {
  return support::find_named<Event>(kEventNames, method);
}

std::string_view WebRequest::path() const {
  return std::string_view(target).substr(0, target.find('?'));
}

std::string WebRequest::heading() const {
  return target.empty() ? method : method + " " + target;
}

const std::string* WebRequest::header(std::string_view name) const {
  for (const Header& each : headers) {
    if (is_named(each, name)) return &each.second;
  }
  return nullptr;
}

std::string* WebRequest::header(std::string_view name) {
  return const_cast<std::string*>(std::as_const(*this).header(name));
}

std::string text_of(std::span<const WebRequest> requests) {
  std::string text;
  for (const WebRequest& request : requests) {
    const std::string& body = request.body;
    const bool is_plain = fits_on_line(body);
    text += fmt::format("{}{}{}\n", request.heading(), body.empty() ? "" : " ",
                        is_plain ? body : support::percent_encoded(body));
    if (!is_plain) text += fmt::format("  {}: percent\n", kBodyEncoding);
    for (const auto& [name, value] : request.headers)
      text += fmt::format("  {}: {}\n", name, value);
  }
  return text;
}

std::string request_file_for(const std::string& script) {
  return std::filesystem::path(script).replace_extension(".requests");
}

void decode_body(WebRequest& request) {
  if (std::erase_if(request.headers,
                    [](const auto& each) { return is_named(each, kBodyEncoding); }) > 0)
    request.body = support::percent_decoded(request.body);
}

std::vector<WebRequest> read_stored_requests(std::string_view text) {
  std::vector<WebRequest> requests;
  for (std::string_view line : support::split_lines(text)) {
    line = support::trim(line);
    if (auto header = WebRequest::split_header(line); header && !requests.empty()) {
      requests.back().headers.push_back(std::move(*header));
      decode_body(requests.back());
    } else if (const WebRequest& request = requests.emplace_back(WebRequest::split(line));
               !request.event() && !request.target.starts_with('/')) {
      throw support::Error("a stored request list is damaged");
    }
  }
  return requests;
}

}  // namespace offtrace::harness
