// The cookies that a browser would hold, so that the pages behind a login are reached.
//
// A run has one site, so a cookie's domain is not heeded.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace offtrace::harness {

class CookieJar {
 public:
  // The value of a Set-Cookie header in the reply to a request for `path`.
  void take(std::string_view cookie, std::string_view path);
  // The value of a request's Cookie header. Those in `given`, which is that request's own, win.
  std::string header(std::string_view path, std::string_view given) const;

 private:
  // By path and name. Longer paths come first, and PHP takes the first of a name.
  std::map<std::pair<std::string, std::string>, std::string, std::greater<>> cookies_;
};

}  // namespace offtrace::harness
