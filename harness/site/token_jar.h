// Carries tokens from replies into later requests, as a browser and a site's own scripts do.
//
// A site hands out new ones in each session, so those that a list holds are stale. A request gets:
//
//   - the hidden fields that it lacks, from the form that it stands for;
//   - a new value for each field or header that is named like a token, if the site has given one;
//   - the latest value of that name, wherever it has {{reply.NAME}}.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/site/page.h"

namespace offtrace::harness {

class TokenJar {
 public:
  void take(const WebRequest& request, const Page& page, std::vector<Offer> offers);
  // Returns the name in a placeholder that no reply has had, or nothing.
  std::string fill(WebRequest& request) const;
  // The reverse, for a request that a browser made: puts placeholders where it has tokens.
  void abstract(WebRequest& request) const;

 private:
  const Offer* likeliest(const WebRequest& request,
                         const std::function<bool(const Offer&)>& will_do) const;
  std::optional<std::string> fresh_value(const WebRequest& request, const Field& field) const;
  std::string refreshed(const WebRequest& request, std::string_view form) const;
  void refresh_json(std::string& body) const;
  void refresh_headers(WebRequest& request) const;
  void add_hidden_fields(WebRequest& request) const;

  std::deque<Offer> offers_;  // the latest first
  std::map<std::string, std::string> latest_;
  std::map<std::string, std::string> against_forgery_;  // the latest, by "csrf", "xsrf" or "nonce"
  std::string bearer_;
};

}  // namespace offtrace::harness
