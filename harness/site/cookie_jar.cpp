#include "harness/site/cookie_jar.h"

#include <fmt/core.h>

#include "harness/model/pattern.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

bool is_under(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

}  // namespace

void CookieJar::take(std::string_view cookie, std::string_view path) {
  static const Pattern kPath(R"((?i);\s*path=(/[^;\s]*))");
  // setcookie() always gives a Max-Age, and those who write the header themselves an early year.
  static const Pattern kExpired(R"((?i);\s*(?:max-age=(?:0|-)|expires=[^;]*\b(?:19\d\d|200\d)\b))");
  const std::string_view pair = support::trim(cookie.substr(0, cookie.find(';')));
  const std::size_t equals = pair.find('=');
  if (equals == std::string_view::npos) return;
  std::pair<std::string, std::string> key(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)),
                                          pair.substr(0, equals));
  for (const Pattern::Match& given : kPath.find_all(cookie)) key.first = given[1];
  if (kExpired.matches(cookie)) {
    cookies_.erase(key);
  } else {
    cookies_[key] = pair.substr(equals + 1);
  }
}

std::string CookieJar::header(std::string_view path, std::string_view given) const {
  std::string all(given);
  const std::string names = ";" + support::replace_all(given, " ", "");
  for (const auto& [key, value] : cookies_) {
    const auto& [folder, name] = key;
    if (is_under(path, folder) && !support::contains(names, fmt::format(";{}=", name)))
      all += fmt::format("{}{}={}", all.empty() ? "" : "; ", name, value);
  }
  return all;
}

}  // namespace offtrace::harness
