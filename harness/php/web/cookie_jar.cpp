#include "harness/php/web/cookie_jar.h"

#include <fmt/core.h>

#include "support/text.h"

namespace offtrace::harness::php {

void CookieJar::take(std::string_view headers) {
  constexpr std::string_view kName = "set-cookie:";
  for (const std::string_view line : support::split_lines(headers)) {
    const std::string lower = support::to_lower(line);
    if (!lower.starts_with(kName)) continue;
    const std::string_view pair =
        support::trim(line.substr(0, line.find(';')).substr(kName.size()));
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string name(pair.substr(0, equals));
    // This is how php's setcookie() spells one that has expired.
    if (support::contains(lower, "; max-age=0")) {
      cookies_.erase(name);
    } else {
      cookies_[name] = pair.substr(equals + 1);
    }
  }
}

std::string CookieJar::header(std::string_view given) const {
  std::string all(given);
  const std::string names = ";" + support::replace_all(given, " ", "");
  for (const auto& [name, value] : cookies_) {
    if (!support::contains(names, fmt::format(";{}=", name)))
      all += fmt::format("{}{}={}", all.empty() ? "" : "; ", name, value);
  }
  return all;
}

}  // namespace offtrace::harness::php
