#include "harness/site/visitor.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/model/pattern.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

constexpr int kFirstRedirect = 300;
constexpr int kNotModified = 304;
constexpr int kFirstError = 400;
constexpr int kUnauthorized = 401;
constexpr int kForbidden = 403;

bool names_login(std::string_view target) {
  static const Pattern kLogin(
      R"((?i)(?:\b|_|user)(?:log[-_]?[io]n|sign[-_]?in|authenticate)(?:\b|_))");
  return kLogin.matches(target);
}

bool names_logout(std::string_view target) {
  static const Pattern kLogout(R"((?i)(?:\b|_|user)(?:log|sign)[-_]?o(?:ut|ff)(?:\b|_))");
  return kLogout.matches(target);
}

// Two pages of one site have its menus in common, whatever else has changed.
bool has_other_words(const std::set<std::string>& theirs, const Page& page) {
  constexpr std::size_t kEnough = 20;
  if (theirs.size() < kEnough) return false;
  const std::set<std::string> ours = page.words();
  const auto shared =
      std::ranges::count_if(theirs, [&](const auto& word) { return ours.contains(word); });
  return 5 * shared < std::ssize(theirs);
}

}  // namespace

WebRequest Visitor::prepare(WebRequest request) {
  const std::string heading = request.heading();
  if (const std::string name = tokens_.fill(request); !name.empty() && !lack_)
    lack_ = {Reason::NoWork, fmt::format("no reply before {} has a value named {}", heading, name)};
  if (const std::string* added = request.header("Add-Cookie")) {
    for (const std::string_view cookie : support::split(*added, ';')) cookies_.take(cookie, "/");
    std::erase_if(request.headers,
                  [&](const auto& each) { return support::to_lower(each.first) == "add-cookie"; });
  }
  if (std::string* given = request.header("Cookie")) {
    *given = cookies_.header(request.path(), *given);
  } else if (std::string all = cookies_.header(request.path(), ""); !all.empty()) {
    request.headers.emplace_back("Cookie", std::move(all));
  }
  return request;
}

void Visitor::take(const WebRequest& request, const Page& page) {
  for (const auto& [name, value] : page.headers) {
    if (name == "set-cookie") cookies_.take(value, request.path());
  }
  std::vector<Offer> offers = page.offers(request.path());
  // A browser that got the same has shown that the list means it.
  if (request.browsers_status < kFirstError) follow_login(request, page, offers);
  if (request.browsers_status != 0) compare_with_browser(request, page);
  for (const Offer& offer : offers)
    passwords_.insert(offer.passwords.begin(), offer.passwords.end());
  tokens_.take(request, page, std::move(offers));
}

void Visitor::forget() {
  cookies_ = {};
  tokens_ = {};
  is_logged_out_ = true;
}

// One who is logged in may well post a password for another reason.
bool Visitor::is_login(const WebRequest& request) const {
  static const Pattern kPassword(R"((?i)(?:^|[&"\[_]|%5B)(?:pass(?:word|wd)?|pwd)(?:[="\]]|%5D))");
  if (request.method != "POST") return false;
  if (names_login(request.path())) return true;
  return (is_logged_out_ || logins_.back().path == request.path()) &&
         (kPassword.matches(request.body) ||
          std::ranges::any_of(fields_of(request),
                              [&](const Field& each) { return passwords_.contains(each.name); }));
}

std::string Visitor::Login::denial_in(const Page& page, const std::vector<Offer>& offers) const {
  if (page.status == kUnauthorized || page.status == kForbidden)
    return fmt::format("gets {}", page.status);
  const std::string_view location = page.header("location");
  if (names_login(location.substr(0, location.find('?')))) return "is sent back to it";
  const auto asks_again = [&](const Offer& form) {
    return (form.path == path || names_login(form.path)) && form.passwords.size() == 1 &&
           names.contains(*form.passwords.begin());
  };
  return std::ranges::any_of(offers, asks_again) ? "is asked for the password again" : "";
}

void Visitor::follow_login(const WebRequest& request, const Page& page,
                           const std::vector<Offer>& offers) {
  if (is_login(request)) {
    Login& login = logins_.emplace_back(Login{request.heading(), std::string(request.path())});
    for (const Field& field : fields_of(request)) login.names.insert(field.name);
    const std::string denial = page.status >= kFirstError ? fmt::format("gets {}", page.status)
                                                          : login.denial_in(page, offers);
    if (!denial.empty()) login.failure = "it " + denial;
    // Some sites greet a visitor at the login's own path, so after a redirect the next reply
    // decides.
    login.has_failed_at_once = !denial.empty() && page.header("location").empty();
    is_logged_out_ = false;
    return;
  }
  is_logged_out_ |= names_logout(request.target);
  if (is_logged_out_) return;
  Login& login = logins_.back();
  const std::string denial = login.denial_in(page, offers);
  if (!denial.empty() && login.failure.empty())
    login.failure = fmt::format("after it, {} {}", request.heading(), denial);
  login.has_failed_at_once |= !denial.empty() && login.replies == 0;
  login.denials += denial.empty() ? 0 : 1;
  ++login.replies;
}

void Visitor::compare_with_browser(const WebRequest& request, const Page& page) {
  const int theirs = request.browsers_status == kNotModified ? 200 : request.browsers_status;
  std::string difference;
  if (page.status >= kFirstRedirect && page.status / 100 > theirs / 100) {
    difference = fmt::format("it gets {}, and the browser got {}", page.status, theirs);
  } else if (has_other_words(request.browsers_words, page)) {
    difference = "it gets quite another page than the browser did";
  }
  like_browsers_ += difference.empty() ? 1 : 0;
  if (!difference.empty()) unlike_browsers_.push_back({request.heading(), difference});
}

std::optional<Doubt> Visitor::doubt() const {
  // A list may well try a wrong password first.
  const bool is_locked_out = !logins_.empty() && std::ranges::all_of(logins_, &Login::has_failed);
  const bool is_elsewhere = unlike_browsers_.size() >= std::max<std::size_t>(like_browsers_, 1);
  const auto has_page = [](const Login& login) { return login.failure != "it gets 404"; };
  if (is_locked_out && (!is_elsewhere || has_page(logins_.back())))
    return Doubt{Reason::NoWork, fmt::format("the login {} fails: {}", logins_.back().heading,
                                             logins_.back().failure)};
  if (!is_elsewhere) return lack_;
  return Doubt{
      Reason::NoWork,
      fmt::format("is the .har of another site? {} of its {} fare otherwise here, such as {}: {}",
                  unlike_browsers_.size(),
                  support::counted(unlike_browsers_.size() + like_browsers_, "request"),
                  unlike_browsers_.front().where, unlike_browsers_.front().why)};
}

std::vector<Omission> Visitor::omissions() const {
  std::vector<Omission> all;
  for (const auto& [heading, difference, line] : unlike_browsers_) {
    const Omission omission = {"the page that the .har has for " + heading, difference};
    if (std::ranges::count(all, omission) == 0) all.push_back(omission);
  }
  return all;
}

}  // namespace offtrace::harness
