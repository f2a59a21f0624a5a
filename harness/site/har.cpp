#include "harness/site/har.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "harness/model/pattern.h"
#include "harness/site/token_jar.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using nlohmann::json;

struct Entry {
  std::string scheme;
  std::string host;
  WebRequest request;  // as the browser made it
  Page page;           // without its body
  std::string body;
  std::string type;
};

// Browsers leave fields out, or give null for them.
const json& member(const json& object, const char* name) {
  static const json kNothing;
  return object.contains(name) ? object[name] : kNothing;
}

std::string text_at(const json& object, const char* name) {
  return member(object, name).is_string() ? object[name].get<std::string>() : "";
}

std::string posted_body(const json& posted) {
  std::vector<std::string> pairs;
  for (const json& each : member(posted, "params")) {
    // Some browsers have decoded them, and others have not.
    pairs.push_back(Field{support::percent_decoded(text_at(each, "name")),
                          support::percent_decoded(text_at(each, "value"))}
                        .encoded());
  }
  return text_at(posted, "text").empty() ? support::join(pairs, "&") : text_at(posted, "text");
}

// Nothing for a static file, and for a request that was never answered.
std::optional<Entry> read_entry(const json& given) {
  static const Pattern kAddress(R"(^(https?)://(?:[^/@]*@)?([^/?#]+)/?([^#]*))");
  static const Pattern kStatic(
      R"((?i)^(?!.*\.php\b).*\.(?:css|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm)$)");
  const json& request = given.at("request");
  const json& response = member(given, "response");
  const std::string url = request.at("url");
  const std::vector<Pattern::Match> address = kAddress.find_all(url);
  if (address.empty() || (member(response, "status").is_number() && response["status"] <= 0))
    return std::nullopt;
  Entry entry = {std::string(address[0][1]),
                 std::string(address[0][2]),
                 {request.at("method"), "/" + std::string(address[0][3]),
                  posted_body(member(request, "postData"))}};
  if (kStatic.matches(entry.request.path())) return std::nullopt;
  for (const json& each : member(request, "headers"))
    entry.request.headers.emplace_back(each.at("name"), each.at("value"));
  if (const std::string type = text_at(member(request, "postData"), "mimeType");
      !type.empty() && entry.request.header("Content-Type") == nullptr)
    entry.request.headers.emplace_back("Content-Type", type);

  if (member(response, "status").is_number()) entry.page.status = response["status"];
  for (const json& each : member(response, "headers")) {
    // Firefox gives the values of one name as lines.
    const std::string values = each.at("value");
    for (const std::string_view value : support::split_lines(values))
      entry.page.headers.emplace_back(support::to_lower(text_at(each, "name")), value);
  }
  const json& content = member(response, "content");
  entry.type = text_at(content, "mimeType");
  if (text_at(content, "encoding").empty()) entry.body = text_at(content, "text");
  return entry;
}

std::string main_host(const std::vector<Entry>& entries) {
  std::map<std::string, std::pair<int, int>> counts;  // of pages, and of all
  std::string most = entries.front().host;
  for (const Entry& entry : entries) {
    counts[entry.host].first += entry.type.starts_with("text/html") ? 1 : 0;
    ++counts[entry.host].second;
  }
  for (const auto& [host, count] : counts) {
    if (count > counts.at(most)) most = host;
  }
  return most;
}

// Turns a browser's requests, in their order, into those of a list.
class Converter {
 public:
  WebRequest convert(Entry& entry) {
    // What is for the web server, and what would have a reply compressed or left out.
    static const Pattern kLeftOut(
        "(?i)^(?::.*|host|cookie|content-length|connection|accept-encoding|if-.*|te|transfer-"
        "encoding)$");
    entry.page.body = entry.body;
    WebRequest request = entry.request;
    std::erase_if(request.headers, [](const auto& each) { return kLeftOut.matches(each.first); });
    tokens_.abstract(request);
    request.headers.emplace_back("Host", entry.host);
    if (entry.scheme == "https") request.headers.emplace_back("Scheme", entry.scheme);
    add_earlier_cookies(entry.request, request);
    request.browsers_status = entry.page.status;
    request.browsers_words = entry.page.words();

    tokens_.take(entry.request, entry.page, entry.page.offers(request.path()));
    for (const auto& [name, value] : entry.page.headers) {
      if (name == "set-cookie") cookies_.insert(value.substr(0, value.find('=')));
    }
    return request;
  }

 private:
  // Those that the browser had before the recording began, or that a script has set.
  void add_earlier_cookies(const WebRequest& given, WebRequest& request) {
    std::vector<std::string> earlier;
    for (const auto& [name, value] : given.headers) {
      if (support::to_lower(name) != "cookie") continue;
      for (std::string_view pair : support::split(value, ';')) {
        pair = support::trim(pair);
        if (cookies_.emplace(pair.substr(0, pair.find('='))).second) earlier.emplace_back(pair);
      }
    }
    if (!earlier.empty()) request.headers.emplace_back("Add-Cookie", support::join(earlier, "; "));
  }

  TokenJar tokens_;
  std::set<std::string> cookies_;  // the names that a jar has by now
};

}  // namespace

std::vector<WebRequest> read_har(std::string_view text, std::string_view name) {
  std::vector<Entry> entries;
  try {
    const json archive = json::parse(text);
    for (const json& given : archive.at("log").at("entries")) {
      if (std::optional<Entry> entry = read_entry(given)) entries.push_back(std::move(*entry));
    }
  } catch (const json::parse_error& error) {
    // Its own message would quote the text there, which may be a password.
    throw support::Error(
        fmt::format("{} is no whole .har: its JSON breaks off at byte {}", name, error.byte));
  } catch (const json::exception& error) {
    throw support::Error(fmt::format("{} is JSON, but no .har: {}", name, error.what()));
  }
  if (entries.empty())
    throw support::Error(
        fmt::format("{} has no request for a page, only static files or none", name));
  const std::string host = main_host(entries);
  Converter converter;
  std::vector<WebRequest> requests;
  for (Entry& entry : entries) {
    if (entry.host == host) requests.push_back(converter.convert(entry));
  }
  return requests;
}

}  // namespace offtrace::harness
