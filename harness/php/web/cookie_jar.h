// The cookies that a browser would hold, so that the pages behind a login are reached.
//
// A run has one site, so neither a cookie's domain nor its path is heeded.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace offtrace::harness::php {

class CookieJar {
 public:
  // From a response's header lines.
  void take(std::string_view headers);
  // The value of a request's Cookie header. Those in `given`, which is that request's own, win.
  std::string header(std::string_view given) const;

 private:
  std::map<std::string, std::string> cookies_;
};

}  // namespace offtrace::harness::php
