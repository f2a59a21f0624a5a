// One who makes a list's requests with a browser, and who notices if they miss what they are for.
//
// A visit that never gets past the login agrees with itself in every mode, and shows nothing.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/model/verdict.h"
#include "harness/site/cookie_jar.h"
#include "harness/site/token_jar.h"

namespace offtrace::harness {

class Visitor {
 public:
  // The request as it is to be sent, with its cookies and tokens.
  WebRequest prepare(WebRequest request);
  // `request` is as the list has it, and so shows no token.
  void take(const WebRequest& request, const Page& page);
  void forget();

  // Why the visit has not done its work.
  std::optional<Doubt> doubt() const;
  std::vector<Omission> omissions() const;

 private:
  struct Login {
    std::string heading;
    std::string path;
    std::set<std::string> names;  // of what it posted
    std::string failure;          // the first sign of one
    bool has_failed_at_once = false;
    int replies = 0;  // since
    int denials = 0;

    bool has_failed() const {
      return has_failed_at_once || 2 * denials > replies || (replies == 0 && !failure.empty());
    }
    // How a reply sends its visitor back here, if it does.
    std::string denial_in(const Page& page, const std::vector<Offer>& offers) const;
  };

  bool is_login(const WebRequest& request) const;
  void follow_login(const WebRequest& request, const Page& page, const std::vector<Offer>& offers);
  void compare_with_browser(const WebRequest& request, const Page& page);

  CookieJar cookies_;
  TokenJar tokens_;
  std::set<std::string> passwords_;  // the names of such inputs
  std::vector<Login> logins_;
  bool is_logged_out_ = true;  // as far as the list means to be
  std::optional<Doubt> lack_;
  std::size_t like_browsers_ = 0;
  std::vector<Omission> unlike_browsers_;
};

}  // namespace offtrace::harness
