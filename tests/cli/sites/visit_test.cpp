// Logins, tokens, a browser's .har, events between requests, and several workers.
#include "tests/cli/sites/site.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Only the page behind the login has the miscompiled value.
constexpr std::string_view kShop = R"(
session_start();
$path = strtok($_SERVER['REQUEST_URI'], '?');
$_SESSION['token'] ??= bin2hex(random_bytes(16));
if ($path == '/enter' && $_POST) {
    if ($_POST['form_token'] !== $_SESSION['token']) exit(http_response_code(419) && '');
    if ($_POST['secret'] == 'right') { $_SESSION['user'] = 1; exit(header('Location: /stock')); }
}
if ($path == '/enter')
    exit("<form method=post><input type='hidden' name=form_token value='$_SESSION[token]'><input type=password name=secret></form>");
if ($path != '/stock') exit(http_response_code($path == '/' ? 200 : 404) && '');
if (empty($_SESSION['user'])) exit(http_response_code(403) && '');
echo 'stock ', Stock::level();
)";

json har_entry(const std::string& url, int status, const std::string& form = "") {
  return {{"request",
           {{"method", form.empty() ? "GET" : "POST"},
            {"url", url},
            {"headers", {{{"name", "Cookie"}, {"value", "PHPSESSID=stale"}}}},
            {"postData", {{"text", form}}}}},
          {"response", {{"status", status}}}};
}

std::string har_of(const std::vector<json>& entries) {
  return json{{"log", {{"entries", entries}}}}.dump(1);
}

class Visit : public SiteTest {
 protected:
  std::string output_of(std::string_view list, const std::string& options = "") {
    const json result = visit(list, "--modes optimizer " + options);
    EXPECT_EQ(result["verdict"], "agree") << result;
    return result["runs"][0]["output"];
  }
};

TEST_F(Visit, GetsBehindALoginWhoseTokenIsMissingStaleOrNamed) {
  put_script("index.php", kShop);
  for (const char* token : {"", "&form_token=0123abcd", "&form_token={{reply.form_token}}"}) {
    const json result = visit(fmt::format("/enter\nPOST /enter secret=right{}\n/stock\n", token));
    ASSERT_EQ(result["verdict"], "diverge") << result;
    EXPECT_EQ(result["differences"][0]["where"], "the reply to request 3, GET /stock");
  }
}

TEST_F(Visit, DoesNotAgreeOnALoginThatFails) {
  put_script("index.php", kShop);
  const json result = visit("/enter\nPOST /enter secret=wrong\n/stock\n");
  EXPECT_EQ(result["verdict"], "inconclusive");
  EXPECT_EQ(result["detail"], "the login POST /enter fails: it is asked for the password again");
  EXPECT_EQ(
      visit("/enter\nPOST /enter secret=wrong\nPOST /enter secret=right\n/stock\n")["verdict"],
      "diverge");
}

TEST_F(Visit, TakesAHarOfThisSiteAndOfNoOther) {
  put_script("index.php", kShop);
  EXPECT_EQ(
      visit(har_of({har_entry("https://shop.test/enter", 200),
                    har_entry("https://shop.test/logo.png", 200),
                    har_entry("https://counter.test/count", 204),
                    har_entry("https://shop.test/enter", 302, "secret=right&form_token=0123abcd"),
                    har_entry("https://shop.test/stock", 200)}))["differences"][0]["where"],
      "the reply to request 3, GET /stock");
  const json other = visit(
      har_of({har_entry("http://news.test/", 200), har_entry("http://news.test/world", 200)}));
  EXPECT_EQ(other["verdict"], "inconclusive");
  EXPECT_THAT(other["detail"].get<std::string>(), HasSubstr("is the .har of another site?"));
}

TEST_F(Visit, WaitsAndTouchesAndChangesNoFile) {
  put_script("index.php",
             "echo time() - (int) ($_COOKIE['start'] ?? time()), ' ', filemtime('Stock.php'); "
             "setcookie('start', time());");
  ASSERT_EQ(shell("touch -d @1000000000 Stock.php").exit_code, 0);
  EXPECT_THAT(output_of("/\nwait 1s\ntouch Stock.php\n/\nforget\n/"),
              testing::ContainsRegex("\n0 1000000000\n.*\n1 1000000001\n.*\n0 1000000001$"));
  EXPECT_EQ(shell("stat -c %Y Stock.php").output, "1000000000\n");
  EXPECT_THAT(visit("/\ntouch absent.php")["detail"].get<std::string>(),
              HasSubstr("absent.php, which is not there"));
}

TEST_F(Visit, HasOpcacheMeetItsEvents) {
  put_script("index.php",
             "$s = opcache_get_status(false)['opcache_statistics'] ?? 0; if ($s) echo 'misses ', "
             "$s['misses'], ' resets ', $s['manual_restarts'], '.';");
  const json result =
      visit("/\n/\ntouch Stock.php\n/\nreset\n/", "--modes optimizer -d opcache.revalidate_freq=0");
  EXPECT_THAT(
      result["runs"][1]["output"].get<std::string>(),
      testing::ContainsRegex("misses 2 resets 0.*misses 2 resets 0.*misses 3 resets 0.*resets 1"));
}

TEST_F(Visit, SendsRequestsToWorkersInTurnOnOneOpcacheAndOneClock) {
  put_script("index.php",
             "echo 'chance ', bin2hex(random_bytes(4)), ' time ', hrtime(true), \"\\n\";");
  EXPECT_EQ(visit("/\n/\n/", "--modes tracing --workers 3")["not_compared"], json::array());
  put_script("index.php",
             "echo 'pid ', readlink('/proc/self'), ' misses ', "
             "opcache_get_status(false)['opcache_statistics']['misses'] ?? 0, \"\\n\";");
  folder_.put("runs.json", visit("/\n/\n/\n/", "--modes optimizer --workers 3")["runs"].dump());
  EXPECT_EQ(shell("jq -r '.[1].output' runs.json | grep -o 'pid [0-9]*' | sort -u | wc -l").output,
            "3\n");
  EXPECT_EQ(shell("jq -r '.[1].output' runs.json | grep -c 'misses 2$'").output, "4\n");
}

}  // namespace
}  // namespace offtrace::tests
