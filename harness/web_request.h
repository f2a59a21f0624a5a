// The requests for php-cgi or php-fpm, and the plain text that lists them:
//
//   GET /cart?id=3
//   POST /cart item=7&count=2
//     Cookie: session=1
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace offtrace::harness {

struct WebRequest {
  std::string method = "GET";
  std::string target = "/";  // the path, with any query
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

// Throws support::Error, which starts with `name` and the line.
std::vector<WebRequest> parse_requests(std::string_view text, std::string_view name);
std::string text_of(std::span<const WebRequest> requests);

}  // namespace offtrace::harness
