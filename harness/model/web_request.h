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
  using Header = std::pair<std::string, std::string>;

  std::string method = "GET";
  std::string target = "/";  // the path, with any query
  std::string body;
  std::vector<Header> headers;
};

// Reads a user's list. Throws support::Error, which starts with `name` and the line.
std::vector<WebRequest> parse_requests(std::string_view text, std::string_view name);
std::string text_of(std::span<const WebRequest> requests);
// The reverse of text_of(), also for the requests of earlier releases, which took any body.
std::vector<WebRequest> read_stored_requests(std::string_view text);

}  // namespace offtrace::harness
