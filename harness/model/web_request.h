// The requests for php-cgi or php-fpm, the events between them, and the text that lists both:
//
//   GET /cart?id=3
//   touch lib/prices.php
//   POST /cart item=7&count=2
//     Cookie: session=1
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace offtrace::harness {

enum class Event : std::uint8_t {
  Wait,    // for so many seconds
  Touch,   // a file gets a later time, as in a deploy
  Reset,   // of opcache
  Forget,  // cookies and tokens, so that a new visitor makes the next request
};
inline constexpr std::array<std::string_view, 4> kEventNames = {"wait", "touch", "reset", "forget"};

struct WebRequest {
  using Header = std::pair<std::string, std::string>;

  std::string method = "GET";  // or the name of an event
  std::string target = "/";    // the path, with any query, or else what the event takes
  std::string body;
  std::vector<Header> headers;

  // The rest is not in the text. What a browser got for it, if it comes from a .har:
  int browsers_status = 0;
  std::set<std::string> browsers_words;
  // Which request of the first visit this repeats, unless it is the one at its own place. It gets
  // the same chance as that one, and the same answers from servers.
  std::optional<std::size_t> repeats;

  static WebRequest of(Event event, std::string argument = {});
  // A line of the text, taken apart with no checks.
  static WebRequest split(std::string_view line);
  static std::optional<Header> split_header(std::string_view line);

  std::optional<Event> event() const;
  std::string_view path() const;
  std::string heading() const;                             // "POST /cart", without the body
  const std::string* header(std::string_view name) const;  // or null
  std::string* header(std::string_view name);
};

std::string text_of(std::span<const WebRequest> requests);
// The reverse of text_of(), also for the requests of earlier releases, which took any body.
std::vector<WebRequest> read_stored_requests(std::string_view text);

// Where the requests of a reproducer lie.
std::string request_file_for(const std::string& script);

// A body that does not fit on a line is percent-encoded in the text, and has this header there.
inline constexpr std::string_view kBodyEncoding = "Body-Encoding";
void decode_body(WebRequest& request);

}  // namespace offtrace::harness
