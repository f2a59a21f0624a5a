#include "harness/site/request_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "harness/model/pattern.h"
#include "harness/site/fields.h"
#include "harness/site/har.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using support::contains;

// A run with the real clock has to wait it out.
constexpr int kLongestWait = 60;

bool is_json(std::string_view body) {
  return (body.starts_with('{') && body.ends_with('}')) ||
         (body.starts_with('[') && body.ends_with(']'));
}

// What a word processor or a web page leaves in pasted text: a no-break space, a zero-width space
// and a byte order mark.
bool has_unseen_character(std::string_view text) {
  constexpr std::array<std::string_view, 3> kUnseen = {"\xC2\xA0", "\xE2\x80\x8B", "\xEF\xBB\xBF"};
  return std::ranges::any_of(kUnseen, [&](std::string_view each) { return contains(text, each); });
}

bool has_comment(std::string_view line) {
  bool is_quoted = false;
  for (std::size_t at = 1; at < line.size(); ++at) {
    if (line[at] == '#' && !is_quoted && contains(" \t", line.substr(at - 1, 1))) return true;
    if (line[at] == '"') is_quoted = !is_quoted;
    if (line[at] == '\\' && is_quoted) ++at;
  }
  return false;
}

class ListReader {
 public:
  explicit ListReader(std::string_view name) : name_(name) {}

  void read(std::string_view line) {
    ++line_;
    if (line.empty() || line.starts_with('#')) return;
    std::optional<WebRequest::Header> header = WebRequest::split_header(line);
    if (!header && !requests_.empty()) check_body();
    if (support::printable(line) != line)
      refuse(line_, "this is not plain text; save the list as UTF-8, and write other bytes as %XX");
    if (has_comment(line)) refuse(line_, "a comment needs a line of its own");
    header ? read_header(*header) : read_request(line);
  }

  std::vector<WebRequest> finish() && {
    if (std::ranges::all_of(requests_, [](const auto& each) { return each.event().has_value(); }))
      throw support::Error(fmt::format("{} lists no request", name_));
    check_body();
    return std::move(requests_);
  }

 private:
  [[noreturn]] void refuse(std::size_t line, std::string_view why) const {
    throw support::Error(fmt::format("{}:{}: {}", name_, line, why));
  }

  void read_request(std::string_view line) {
    static const Pattern kMethod("^[A-Z]+$");
    static const Pattern kVersion(R"((?i)^HTTP/\d(?:\.\d)?(?:\s+|$))");
    request_line_ = line_;
    WebRequest& request = requests_.emplace_back(WebRequest::split(line));
    if (const std::optional<Event> event = request.event())
      return check_event(*event, request.target);
    if (contains(request.method, "://") || request.target.starts_with("http"))
      refuse(line_, "give only the path of an address, such as /cart, and its Host as a header");
    if (!kMethod.matches(request.method) || !request.target.starts_with('/') ||
        request.target.starts_with("//"))
      refuse(line_,
             "expected a request such as 'GET /cart?id=3', or a header after one, or else wait, "
             "touch, reset or forget");
    if (contains(request.target, "#"))
      refuse(line_, "a browser sends nothing after a #; leave that out, or write the # as %23");
    if (has_unseen_character(request.target))
      refuse(line_, "the path has an invisible character; remove it, or write its bytes as %XX");
    // As in a server's log, or a browser's tools.
    for (const Pattern::Match& version : kVersion.find_all(request.body))
      request.body.erase(0, version.front().size());
  }

  void check_event(Event event, const std::string& argument) const {
    static const Pattern kSeconds(R"(^\d+(\.\d+)? ?s?$)");
    if (event == Event::Wait &&
        (!kSeconds.matches(argument) || std::atof(argument.c_str()) > kLongestWait))
      refuse(line_, fmt::format("wait takes at most {} seconds, as in 'wait 2.5s'", kLongestWait));
    if (event == Event::Touch && argument.empty())
      refuse(line_, "touch takes a file, by its path from the script's folder");
    if (event > Event::Touch && !argument.empty())
      refuse(line_, fmt::format("nothing follows {}", requests_.back().method));
  }

  void read_header(WebRequest::Header& header) {
    static const Pattern kName(R"(^(?!(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$)\w[\w.-]*$)");
    auto& [name, value] = header;
    if (!kName.matches(name))
      refuse(line_, "this is no header; a body goes on the line of its request, after the path");
    if (requests_.empty() || requests_.back().event())
      refuse(line_, "a header has to follow its request");
    WebRequest& request = requests_.back();
    const std::string key = support::to_lower(name);
    if (key == "content-length" && value != std::to_string(request.body.size()))
      refuse(line_, fmt::format("the body has {}; it goes on the line of its request, and needs "
                                "no Content-Length",
                                support::counted(request.body.size(), "byte")));
    std::string* earlier = request.header(name);
    if (earlier == nullptr) {
      request.headers.emplace_back(std::move(name), std::move(value));
    } else if (key == "host" || key == "authorization" || key.starts_with("content-")) {
      refuse(line_, fmt::format("its request already has a {}", name));
    } else {
      // PHP gets one variable for each name, so a web server joins them too.
      *earlier += (key == "cookie" ? "; " : ", ") + value;
    }
  }

  // What follows the path may be the rest of a path with a space in it. Only the headers can tell,
  // so this comes after them.
  void check_body() {
    static const Pattern kForm(R"(^[^\s&=]+=[^\s&]*(&[^\s&]*)*$)");
    WebRequest& request = requests_.back();
    if (request.header(kBodyEncoding) != nullptr) return decode_body(request);
    if (request.body.empty()) return;
    if (is_json(request.body) && request.header("Content-Type") == nullptr)
      request.headers.emplace_back("Content-Type", "application/json");
    if (is_json(request.body)) return;
    if (request.method == "GET" || request.method == "HEAD")
      refuse(request_line_, fmt::format("'{}' follows the path of a {}; write a space in a path as "
                                        "%20, and give each request a line of its own",
                                        request.body, request.method));
    if (has_form(request) && !kForm.matches(request.body))
      refuse(request_line_, fmt::format("'{}' is neither JSON nor a form such as a=1&b=2; write a "
                                        "space as %20, or give another Content-Type",
                                        request.body));
  }

  std::string_view name_;
  std::size_t line_ = 0;
  std::size_t request_line_ = 0;  // of the last request
  std::vector<WebRequest> requests_;
};

}  // namespace

std::vector<WebRequest> parse_requests(std::string_view text, std::string_view name) {
  const std::string plain = support::with_plain_lines(text);
  if (name.ends_with(".har") || support::trim(plain).starts_with('{')) return read_har(plain, name);
  ListReader reader(name);
  for (const std::string_view line : support::split_lines(plain)) reader.read(support::trim(line));
  return std::move(reader).finish();
}

}  // namespace offtrace::harness
