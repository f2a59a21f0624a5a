// Reads a request list. What could be meant in two ways is refused, with the way to write it.
#include "harness/model/web_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/model/pattern.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using support::contains;

constexpr std::string_view kFormType = "application/x-www-form-urlencoded";

// Removes and returns the first word.
std::string_view next_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = support::trim(line.substr(word.size()));
  return word;
}

bool is_header_line(std::string_view line) {
  return next_word(line).ends_with(':');
}

WebRequest::Header split_header(std::string_view line) {
  const std::string_view name = next_word(line);
  return {std::string(name.substr(0, name.size() - 1)), std::string(line)};
}

WebRequest split_request(std::string_view line) {
  WebRequest request;
  if (!line.starts_with('/')) request.method = next_word(line);
  request.target = next_word(line);
  request.body = line;
  return request;
}

std::string* find_header(WebRequest& request, std::string_view name) {
  for (auto& [own_name, value] : request.headers) {
    if (support::to_lower(own_name) == support::to_lower(name)) return &value;
  }
  return nullptr;
}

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
    if (!is_header_line(line) && !requests_.empty()) check_body();
    if (support::printable(line) != line)
      refuse(line_, "this is not plain text; save the list as UTF-8, and write other bytes as %XX");
    if (has_comment(line)) refuse(line_, "a comment needs a line of its own");
    is_header_line(line) ? read_header(line) : read_request(line);
  }

  std::vector<WebRequest> finish() && {
    if (requests_.empty()) throw support::Error(fmt::format("{} lists no request", name_));
    check_body();
    return std::move(requests_);
  }

 private:
  [[noreturn]] void refuse(std::size_t line, std::string_view why) const {
    throw support::Error(fmt::format("{}:{}: {}", name_, line, why));
  }

  void read_request(std::string_view line) {
    static const Pattern kMethod("^[A-Z]+$");
    static const Pattern kVersion(R"((?i)^HTTP/\d(\.\d)?$)");
    request_line_ = line_;
    WebRequest& request = requests_.emplace_back(split_request(line));
    if (contains(request.method, "://") || request.target.starts_with("http"))
      refuse(line_, "give only the path of an address, such as /cart, and its Host as a header");
    if (!kMethod.matches(request.method) || !request.target.starts_with('/') ||
        request.target.starts_with("//"))
      refuse(line_, "expected a request such as 'GET /cart?id=3', or a header after one");
    if (contains(request.target, "#"))
      refuse(line_, "a browser sends nothing after a #; leave that out, or write the # as %23");
    if (has_unseen_character(request.target))
      refuse(line_, "the path has an invisible character; remove it, or write its bytes as %XX");
    // As in a server's log, or a browser's tools.
    if (std::string_view rest = request.body; kVersion.matches(next_word(rest)))
      request.body = std::string(rest);
  }

  void read_header(std::string_view line) {
    static const Pattern kName(R"(^(?!(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$)\w[\w.-]*$)");
    auto [name, value] = split_header(line);
    if (!kName.matches(name))
      refuse(line_, "this is no header; a body goes on the line of its request, after the path");
    if (requests_.empty()) refuse(line_, "a header has to follow its request");
    WebRequest& request = requests_.back();
    const std::string key = support::to_lower(name);
    if (key == "content-length" && value != std::to_string(request.body.size()))
      refuse(line_, fmt::format("the body has {}; it goes on the line of its request, and needs "
                                "no Content-Length",
                                support::counted(request.body.size(), "byte")));
    std::string* earlier = find_header(request, name);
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
    if (request.body.empty()) return;
    if (is_json(request.body) && find_header(request, "Content-Type") == nullptr)
      request.headers.emplace_back("Content-Type", "application/json");
    if (is_json(request.body)) return;
    if (request.method == "GET" || request.method == "HEAD")
      refuse(request_line_, fmt::format("'{}' follows the path of a {}; write a space in a path as "
                                        "%20, and give each request a line of its own",
                                        request.body, request.method));
    const std::string* type = find_header(request, "Content-Type");
    if ((type == nullptr || support::to_lower(*type).starts_with(kFormType)) &&
        !kForm.matches(request.body))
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
  ListReader reader(name);
  const std::string plain = support::with_plain_lines(text);
  for (const std::string_view line : support::split_lines(plain)) reader.read(support::trim(line));
  return std::move(reader).finish();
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

std::vector<WebRequest> read_stored_requests(std::string_view text) {
  std::vector<WebRequest> requests;
  for (std::string_view line : support::split_lines(text)) {
    line = support::trim(line);
    if (is_header_line(line) && !requests.empty()) {
      requests.back().headers.push_back(split_header(line));
    } else if (!requests.emplace_back(split_request(line)).target.starts_with('/')) {
      throw support::Error("a stored request list is damaged");
    }
  }
  return requests;
}

}  // namespace offtrace::harness
