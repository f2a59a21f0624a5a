// Each line of a request list is read as it was meant, or refused by its number.

#include "harness/site/request_list.h"

#include <gmock/gmock.h>

#include "support/error.h"

namespace offtrace::harness {
namespace {

std::string as_read(std::string_view list) {
  try {
    return text_of(parse_requests(list, "list"));
  } catch (const support::Error& error) {
    return error.what();
  }
}

TEST(RequestList, ReadsWhatPeoplePaste) {
  for (const auto& [list, meant] : std::vector<std::pair<std::string, std::string>>{
           {"GET /b?x=1 HTTP/1.1", "GET /b?x=1\n"},
           {"\xEF\xBB\xBF# Log in\r\n\r\n/a\t\r\n", "GET /a\n"},
           {"POST /h?x=1 HTTP/2\nContent-Length: 0", "POST /h?x=1\n  Content-Length: 0\n"},
           {"POST /f HTTP/1.1 a=1&b[]=&c", "POST /f a=1&b[]=&c\n"},
           {R"(PUT /j {"a": "x # \" y"})",
            "PUT /j {\"a\": \"x # \\\" y\"}\n  Content-Type: application/json\n"},
           {"POST /t two words\ncontent-type: text/plain",
            "POST /t two words\n  content-type: text/plain\n"},
           {"/a\nCookie: a=1\ncookie: b=2\nAccept: x\nAccept: y",
            "GET /a\n  Cookie: a=1; b=2\n  Accept: x, y\n"}}) {
    EXPECT_EQ(as_read(list), meant);
    EXPECT_EQ(as_read(meant), meant);
  }
}

TEST(RequestList, RefusesWhatCouldBeMeantInTwoWays) {
  for (const auto& [line, why] : std::vector<std::pair<std::string, std::string>>{
           {"GET /d?q=red shoes", "%20"},
           {"POST /d?q=red shoes", "%20"},
           {"POST /f name=Ann Lee", "%20"},
           {"POST /f a=1 HTTP/1.1", "neither JSON nor a form"},
           {"/a /b", "a line of its own"},
           {"/e?x=1   # the cart", "a comment"},
           {"POST /f a=1&b=2 # add", "a comment"},
           {"Cookie: a=b # mine", "a comment"},
           {"//note", "expected a request"},
           {"a=1&b=2", "expected a request"},
           {"/page#top", "%23"},
           {"https://example.com/a", "only the path"},
           {"GET http://example.com/a", "only the path"},
           {"GET /a\xC2\xA0HTTP/1.1", "invisible"},
           {"GET /caf\xE9", "UTF-8"},
           {R"({"a": 1})", "no header"},
           {"GET: /a", "no header"},
           {"Content-Length: 12", "the body has 0 bytes"},
           {"Host: b", "already has"}}) {
    EXPECT_THAT(as_read("POST /first\nHost: a\n" + line + "\n/last\n"),
                testing::AllOf(testing::StartsWith("list:3: "), testing::HasSubstr(why)))
        << line;
  }
  EXPECT_EQ(as_read("Cookie: a=b\n/a"), "list:1: a header has to follow its request");
  EXPECT_THAT(as_read("/a b\n/c # d"), testing::StartsWith("list:1: "));
  EXPECT_EQ(as_read("# nothing"), "list lists no request");
}

TEST(RequestList, OneThatAnEarlierReleaseStoredKeepsItsRequests) {
  const std::string stored = "GET /d?q=red shoes\nPOST /h HTTP/1.1\n  A: 1\n  A: 2 # two\n";
  const std::vector<WebRequest> requests = read_stored_requests(stored);
  ASSERT_EQ(requests.size(), 2);
  EXPECT_EQ(requests[1].body, "HTTP/1.1");
  EXPECT_EQ(text_of(requests), stored);
}

}  // namespace
}  // namespace offtrace::harness
