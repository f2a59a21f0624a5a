// A reply, as a browser reads it: its forms, its links, and the values that a script could pick up.
//
// Only tags and their attributes are looked at, so it takes no whole parser of HTML.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/site/fields.h"

namespace offtrace::harness {

// A request that a page holds ready: a form, a link with a query, or a redirect.
struct Offer {
  std::string path;
  Fields query;
  bool is_posted = false;
  Fields hidden;
  std::set<std::string> inputs;     // the names of those that a visitor fills in
  std::set<std::string> passwords;  // among them
};

struct Page {
  int status = 0;
  std::vector<WebRequest::Header> headers;  // with their names in lower case
  std::string_view body;

  // Of the reply to a request for `path`.
  std::vector<Offer> offers(std::string_view path) const;
  // Those of its headers, cookies, <meta> tags and JSON, and the tokens that a script spells out.
  Fields named_values() const;
  // Those that a reader sees.
  std::set<std::string> words() const;
  std::string_view header(std::string_view name) const;
};

}  // namespace offtrace::harness
