#include "harness/web_request.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

// Removes and returns the first word.
std::string_view next_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = support::trim(line.substr(word.size()));
  return word;
}

bool read_request_line(std::string_view line, std::vector<WebRequest>& requests) {
  const std::string_view first = line.substr(0, line.find_first_of(" \t"));
  if (first.ends_with(':') && !requests.empty()) {
    next_word(line);
    requests.back().headers.emplace_back(first.substr(0, first.size() - 1), line);
    return true;
  }
  WebRequest& request = requests.emplace_back();
  if (!first.starts_with('/')) request.method = next_word(line);
  request.target = next_word(line);
  request.body = line;
  return request.target.starts_with('/') &&
         std::ranges::all_of(request.method, [](char each) { return each >= 'A' && each <= 'Z'; });
}

}  // namespace

std::vector<WebRequest> parse_requests(std::string_view text, std::string_view name) {
  std::vector<WebRequest> requests;
  std::size_t number = 0;
  const std::string plain = support::with_plain_lines(text);
  for (std::string_view line : support::split_lines(plain)) {
    ++number;
    line = support::trim(line);
    if (line.empty() || line.starts_with('#') || read_request_line(line, requests)) continue;
    throw support::Error(fmt::format(
        "{}:{}: expected a request such as 'GET /cart?id=3', or a header after one, in UTF-8", name,
        number));
  }
  if (requests.empty()) throw support::Error(fmt::format("{} lists no request", name));
  return requests;
}

std::string text_of(std::span<const WebRequest> requests) {
  std::string text;
  for (const WebRequest& request : requests) {
    text += fmt::format("{} {}{}{}\n", request.method, request.target,
                        request.body.empty() ? "" : " ", request.body);
    for (const auto& [name, value] : request.headers)
      text += fmt::format("  {}: {}\n", name, value);
  }
  return text;
}

}  // namespace offtrace::harness
