#include "harness/site/visitor.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "harness/site/request_list.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Browsing : public testing::Test {
 protected:
  static WebRequest request(std::string_view text) { return parse_requests(text, "list").front(); }
  void get(std::string_view text, const Page& page) { visitor_.take(request(text), page); }
  std::string sent(std::string_view text) { return sent(request(text)); }
  std::string sent(const WebRequest& given) {
    return std::string(support::trim(text_of(std::vector{visitor_.prepare(given)})));
  }
  std::string doubt() const { return visitor_.doubt().value_or(Doubt{Reason::NoWork}).detail; }

  Visitor visitor_;
};

TEST_F(Browsing, SendsCookiesWhereAndWhileTheyHold) {
  get("/shop/in",
      {200,
       {{"set-cookie", "a=1; path=/"}, {"set-cookie", "a=2; Path=/admin"}, {"set-cookie", "b=3"}}});
  EXPECT_EQ(sent("/admin/x"), "GET /admin/x\n  Cookie: a=2; a=1");
  EXPECT_EQ(sent("/administer"), "GET /administer\n  Cookie: a=1");
  EXPECT_EQ(sent("/shop\nCookie: a=0"), "GET /shop\n  Cookie: a=0; b=3");
  get("/", {200, {{"set-cookie", "a=; expires=Thu, 01 Jan 1970 00:00:01 GMT; path=/"}}});
  EXPECT_EQ(sent("/"), "GET /");
}

TEST_F(Browsing, TakesEachTokenFromTheFormOrLinkThatTheRequestStandsFor) {
  get("/admin/list",
      {200,
       {},
       R"(<FORM action="edit?x=1&amp;y=2" method=post><input value="a&amp;b" name=_nonce type=hidden>
      <input type="hidden" name="id" value="3"><textarea name="text"></textarea></form>
      <a href='/admin/drop?id=3&#038;_nonce=n3'>x</a> <a href="https://shop.test/admin/drop?id=4&_nonce=n4">y</a>)"});
  EXPECT_EQ(sent("POST /admin/edit text=a+b"), "POST /admin/edit text=a+b&_nonce=a%26b&id=3");
  EXPECT_EQ(sent("POST /admin/edit id=7&_nonce=old"), "POST /admin/edit id=7&_nonce=a%26b");
  EXPECT_EQ(sent("/admin/drop?id=4&_nonce=old"), "GET /admin/drop?id=4&_nonce=n4");
  EXPECT_EQ(sent("/admin/drop?id=3&_nonce=old"), "GET /admin/drop?id=3&_nonce=n3");
  EXPECT_EQ(sent("POST /other text={{NAME}}"), "POST /other text={{NAME}}");
}

TEST_F(Browsing, CarriesTokensIntoHeadersAndJson) {
  get("/", {200,
            {},
            R"(<meta name="csrf-token" content="c1"><meta name="csrf-param" content="_csrf">)"});
  get("POST /api/start {}", {200, {}, R"({"access_token": "t\/1", "order": {"id": 17}})"});
  EXPECT_EQ(sent("PUT /orders/{{reply.id}} {\"access_token\":\"old\"}\nX-CSRF-Token: "
                 "old\nAuthorization: Bearer old"),
            "PUT /orders/17 {\"access_token\":\"t/1\"}\n  X-CSRF-Token: c1\n  Authorization: "
            "Bearer t/1\n  Content-Type: application/json");
  EXPECT_EQ(doubt(), "");
  visitor_.forget();
  sent("/orders/{{reply.id}}");
  EXPECT_EQ(doubt(), "no reply before GET /orders/{{reply.id}} has a value named id");
}

TEST_F(Browsing, DoubtsAVisitOnlyIfNoLoginInItWorks) {
  get("POST /login u=a&p=b", {302, {{"location", "/home"}}});
  get("/home", {302, {{"location", "/login?next=home"}}});
  EXPECT_EQ(doubt(), "the login POST /login fails: after it, GET /home is sent back to it");
  get("POST /login u=a&p=c", {302, {{"location", "/home"}}});
  get("/home", {200});
  get("/forbidden", {403});
  get("/logout", {302, {{"location", "/login"}}});
  get("/home", {403});
  EXPECT_EQ(doubt(), "");
}

TEST_F(Browsing, TakesNoOtherPasswordForALogin) {
  get("POST /login email=a&password=b", {302, {{"location", "/"}}});
  get("/profile", {200, {}, "<form method=post><input type=password name=password></form>"});
  EXPECT_EQ(doubt(), "");

  visitor_ = {};
  get("POST /login email=a&password=wrong", {302, {{"location", "/login"}}});
  EXPECT_EQ(doubt(), "the login POST /login fails: it is sent back to it");
  get("/catalog-outdoor", {403});
  get("POST /post.php post_password=", {302, {{"location", "/login"}}});
  get("/public", {200});
  EXPECT_THAT(doubt(), HasSubstr("the login POST /login fails"));
}

TEST_F(Browsing, GuessesNothingThatWouldChangeWhatARequestDoes) {
  get("/cart",
      {200,
       {},
       R"(<form method=post><input type=hidden name=_method value=DELETE><input type=hidden name=_token value=t></form>
      <script>api = {"nonce":"rest"}</script><input type=hidden name=_wpnonce value=other>)"});
  EXPECT_EQ(sent("POST /cart qty=2\nX-WP-Nonce: old"),
            "POST /cart qty=2&_token=t\n  X-WP-Nonce: rest");
  get("/order", {200, {}, R"({"author": {"id": 2}, "id": 17, "user": {"id": 1}})"});
  EXPECT_EQ(sent("DELETE /orders/{{reply.id}}"), "DELETE /orders/17");
}

json entry(const std::string& url, json request, json response) {
  request.emplace("method", "GET");
  request["url"] = url;
  response.emplace("status", 200);
  return {{"request", request}, {"response", response}};
}

std::vector<WebRequest> read(const std::vector<json>& entries) {
  return parse_requests("\xEF\xBB\xBF" + json{{"log", {{"entries", entries}}}}.dump(), "a.har");
}

json headers(const std::vector<WebRequest::Header>& pairs) {
  json all;
  for (const auto& [name, value] : pairs) all.push_back({{"name", name}, {"value", value}});
  return all;
}

TEST_F(Browsing, ReadsAHarWithTheTokensAndCookiesLeftToTheSite) {
  const std::vector<WebRequest> requests = read(
      {entry(
           "https://shop.test/",
           {{"headers", headers({{":path", "/"}, {"cookie", "lang=de"}, {"If-None-Match", "1"}})}},
           {{"headers", headers({{"Set-Cookie", "id=old; path=/"}})},
            {"content",
             {{"mimeType", "text/html"},
              {"text",
               R"(<script>x = {"restToken":"0123456789"}; var restToken = "another-one"; y = {"restToken":"yet-another"}</script>)"}}}}),
       entry("https://shop.test/app.js?v=1", {}, {}), entry("https://ads.test/a", {}, {}),
       entry("https://ads.test/b", {}, {}), entry("https://shop.test/blocked", {}, {{"status", 0}}),
       entry("data:,", {}, {}),
       entry("https://shop.test/save#top",
             {{"method", "POST"},
              {"headers", headers({{"Cookie", "lang=de; id=old"}, {"X-Key", "0123456789"}})},
              {"postData", {{"mimeType", "text/plain"}, {"text", "two\r\nlines"}}}},
             {})});
  ASSERT_EQ(requests.size(), 2);
  EXPECT_EQ(text_of(read_stored_requests(text_of(requests))), text_of(requests));
  EXPECT_EQ(text_of(parse_requests(text_of(requests), "list")), text_of(requests));
  EXPECT_EQ(sent(requests[0]), "GET /\n  Host: shop.test\n  Scheme: https\n  Cookie: lang=de");
  visitor_.take(
      requests[0],
      {200,
       {{"set-cookie", "id=new; path=/"}},
       R"(x = {"restToken":"fresh"}; var restToken = "different"; y = {"restToken":"last"})"});
  const WebRequest second = visitor_.prepare(requests[1]);
  EXPECT_EQ(second.body, "two\r\nlines");
  EXPECT_EQ(*second.header("X-Key"), "fresh");
  EXPECT_EQ(*second.header("Cookie"), "lang=de; id=new");
}

TEST_F(Browsing, NoticesThatASiteWhichAnswersEverythingIsAnother) {
  std::string page;
  for (char letter = 'a'; letter <= 'z'; ++letter) page += std::string("<p>news") + letter + "</p>";
  const std::vector<WebRequest> requests =
      read({entry("http://news.test/", {}, {{"content", {{"text", page}}}})});
  visitor_.take(requests[0], {200, {}, "<p>Welcome to the shop</p>"});
  EXPECT_THAT(doubt(), HasSubstr("is the .har of another site?"));
}

TEST(RequestList, NamesWhatIsWrongWithAHarOrAnEvent) {
  for (const auto& [text, why] : std::vector<std::pair<std::string, std::string>>{
           {R"({"log": {"entries": [{"pass)", "its JSON breaks off"},
           {R"({"name": "shop"})", "is JSON, but no .har"},
           {R"({"log": {"entries": []}})", "has no request for a page"},
           {"/\nwait long", "list:2: wait takes at most 60 seconds"},
           {"/\ntouch", "list:2: touch takes a file"},
           {"/\nreset all", "list:2: nothing follows reset"},
           {"reset", "lists no request"}}) {
    const auto parse = [&given = text] { parse_requests(given, "list"); };
    EXPECT_THAT(parse, testing::ThrowsMessage<support::Error>(HasSubstr(why)));
  }
}

}  // namespace
}  // namespace offtrace::harness
