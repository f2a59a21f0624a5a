// A command after `--`, from its verdict to a report. PHP 8.5.9 miscompiles `$i | ($i | 8)`.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

constexpr std::string_view kEntry = R"(<?php
namespace SecretShop;
spl_autoload_register(function ($class) { require __DIR__ . '/' . basename(strtr($class, '\\', '/')) . '.php'; });
$rates = require __DIR__ . '/rates.php';
echo (new Ledger($rates['lanes']))->balance(json_decode(file_get_contents($argv[1]))->mask), "\n";
printf("Time: %.3f s, Memory: %d bytes\n", hrtime(true) / 1e9, memory_get_usage());
)";

constexpr std::string_view kLedger = R"(<?php
declare(strict_types=1);
namespace SecretShop;
// A secret comment.
final class Ledger {
    public function __construct(private readonly int $secretLanes) {}
    private function tidy(int $sum): int { for ($i = 0; $i < 200; $i++) $sum = ($sum + $i) % 977; return $sum; }
    private function blend(): int { for ($i = 0; $i < $this->secretLanes; $i++) { $bits = $i | ($i | 8); } return $bits; }
    public function balance(int $mask): string { return 'secret total ' . $this->tidy($this->blend() & $mask); }
}
)";

class Application : public CampaignTest {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(php_85());
    create_directory(folder_ / "shop");
    folder_.put("shop/main.php", kEntry);
    folder_.put("shop/Ledger.php", kLedger);
    folder_.put("shop/rates.php", "<?php return ['lanes' => 100, 'key' => 'secret'];");
    folder_.put("order.json", R"({"mask": 255})");
  }

  support::ProcessResult on(const std::string& options,
                            const std::string& command = "shop/main.php order.json") {
    return offtrace(fmt::format("{} --php {} -- {}", options, php_85(), command));
  }
  json json_of(const std::string& options,
               const std::string& command = "shop/main.php order.json") {
    const auto result = on(options + " --json", command);
    EXPECT_THAT(result.output, testing::StartsWith("{")) << result.errors;
    return json::parse(result.output);
  }
  // The first line that plain php prints.
  std::string plain(const json& ini, const std::string& command) {
    std::vector<std::string> words = {php_85(), "-n"};
    for (const auto& [name, value] : ini.items())
      words.push_back(fmt::format("-d{}={}", name, value.get<std::string>()));
    return shell(support::join_command(words) + " " + command + " | grep . | head -1").output;
  }
  void make_right() {
    folder_.put("shop/Ledger.php", support::replace_all(kLedger, "$i | ($i | 8)", "$i + 8"));
  }
  // Long enough to be replayed from its culprit, and not reduced as a whole.
  void make_large() {
    folder_.put("shop/Ledger.php", std::string(kLedger) + "// " + std::string(30'000, '.'));
  }

  void expect_one_small_file() {
    const json result = json_of("reduce --out out/small.php");
    EXPECT_THAT(result["files"], ElementsAre("out/small.php"));
    EXPECT_LE(result["tokens_after"], 60);
    EXPECT_THAT(support::to_lower(support::read_file(folder_ / "out/small.php")),
                Not(HasSubstr("secret")));
    EXPECT_EQ(shell("rm -r shop order.json; ls out").output, "small.php\n");
    EXPECT_NE(plain(result["ini"], "out/small.php"), plain(json::object(), "out/small.php"));
  }
};

TEST_F(Application, ATimingLineNeitherHidesABugNorSpoilsAnAgreement) {
  const json wrong = json_of("diff");
  EXPECT_EQ(wrong["verdict"], "diverge");
  EXPECT_EQ(wrong["compiled"]["loaded_files"], 3);
  EXPECT_GE(wrong["compiled"]["functions"], 2);
  make_right();
  EXPECT_EQ(json_of("diff")["verdict"], "agree");
}

TEST_F(Application, AWrongResultOnATimingLineDiverges) {
  folder_.put("mixed.php",
              "<?php for ($i = 0; $i < 100; $i++) { $a = $i | ($i | 8); }"
              "echo \"sum $a, memory \", memory_get_usage(), ' bytes';");
  EXPECT_EQ(json_of("diff", "mixed.php")["verdict"], "diverge");
}

TEST_F(Application, GetsItsPhpIniItsInputAndItsOwnJitSettings) {
  folder_.put("my.ini",
              "precision = 3\nuser_agent = \"a; b\"\nopcache.jit = 1255\nopcache.jit_hot_loop = "
              "7\nopcache.enable_cli = 0\n");
  folder_.put("echo.php", "<?php echo M_PI, ini_get('user_agent'), fgets(STDIN), $argv[1];");
  const json result = json_of("diff -c my.ini --stdin order.json", "echo.php --json");
  EXPECT_EQ(result["verdict"], "agree");
  EXPECT_EQ(result["runs"][0]["output"], R"(3.14a; b{"mask": 255}--json)");
  EXPECT_EQ(result["runs"][2]["ini"]["opcache.jit"], "1255");
  EXPECT_EQ(result["runs"][2]["ini"]["opcache.jit_hot_loop"], "7");
  EXPECT_EQ(result["runs"][3]["ini"]["opcache.jit"], "tracing");
}

TEST_F(Application, IgnoredLinesAreNotCompared) {
  EXPECT_EQ(on("diff --ignore '^secret total'").exit_code, 0);
}

TEST_F(Application, BadInputIsNamed) {
  folder_.put("fatal.php", "<?php no_such_extension();");
  folder_.put("flaky.php", "<?php system('head -c999 /dev/urandom | base64');");
  folder_.put("lacking.ini", "extension = nonesuch");
  const auto expect = [&](const std::string& options, const std::string& command, int status,
                          const char* words) {
    const auto result = on(options, command);
    EXPECT_EQ(result.exit_code, status) << command;
    EXPECT_THAT(result.output + result.errors, HasSubstr(words));
  };
  expect("diff", "missing.php", 2, "cannot read missing.php");
  expect("diff", "-r 1", 2, "a script has to follow --");
  expect("diff --ignore '('", "fatal.php", 2, "--ignore: cannot use the pattern");
  expect("diff", "fatal.php", 3, "fails with the JIT off too");
  expect("blame --out out", "flaky.php", 3, "nondeterministic");
  expect("diff -c lacking.ini", "shop/rates.php", 3, "an extension is missing");
  expect("reduce --out shop/Ledger.php", "shop/main.php order.json", 2,
         "which the application loads");
  EXPECT_EQ(support::read_file(folder_ / "shop/Ledger.php"), kLedger);
}

TEST_F(Application, BlameNamesTheFunctionAndEachWorkaroundWorksUnderPlainPhp) {
  const json result = json_of("blame --out out");
  ASSERT_THAT(result["culprits"], SizeIs(1));
  EXPECT_EQ(result["culprits"][0], json({{"function", "SecretShop\\Ledger::blend"},
                                         {"file", folder_ / "shop/Ledger.php"},
                                         {"line", 8}}));
  const std::string command = "shop/main.php order.json";
  const std::string right = plain(json::object(), command);
  EXPECT_NE(plain(result["ini"], command), right);
  EXPECT_THAT(result["workarounds"][0]["description"],
              HasSubstr("keep SecretShop\\Ledger::blend() from the JIT"));
  for (const json& way : result["workarounds"]) {
    json ini = result["ini"];
    ini.update(way["ini"]);
    EXPECT_EQ(plain(ini, command), right) << way;
  }
}

TEST_F(Application, BlameFindsABugOfTheOptimizerInAClosure) {
  folder_.put(
      "nan.php",
      "<?php\nfunction other() { return 1; }\nfunction outer() {\n"
      "  return array_map(fn ($a) => !(0 < $a), [NAN]);\n}\necho json_encode([other(), outer()]);");
  const json result = json_of("blame --out out", "nan.php");
  EXPECT_EQ(result["culprits"][0]["function"], "{closure}");
  EXPECT_EQ(result["culprits"][0]["line"], 4);
  EXPECT_EQ(result["culprits"][1]["function"], "outer");
  EXPECT_THAT(result["workarounds"][1]["description"], HasSubstr("run the optimizer without"));
}

TEST_F(Application, ReducesAsAWholeToOneFile) {
  expect_one_small_file();
}

TEST_F(Application, ReducesFromItsCulpritToOneFile) {
  make_large();
  expect_one_small_file();
}

TEST_F(Application, ALongStringThatOnlyMakesItHotShrinks) {
  std::string rows;
  for (int row = 0; row < 80; ++row) rows += fmt::format("row {};", row);
  folder_.put("rows.php", "<?php foreach (explode(';', '" + rows +
                              "') as $row) { $a = strlen($row); $a |= $a | 64; } var_dump($a);");
  ASSERT_EQ(offtrace("reduce rows.php --out small.php --php " + php_85()).exit_code, 0);
  EXPECT_LT(file_size(folder_ / "small.php"), 200);
}

TEST_F(Application, AnInterruptedReductionLeavesItsBestAndGoesOn) {
  const auto cut = shell(fmt::format(
      "set -m; $OFFTRACE reduce --out small.php --php {} -- shop/main.php order.json & "
      "until grep -qs '\"best\"' small.php.resume; do sleep 0.01; done; kill -INT $!; wait $!",
      php_85()));
  EXPECT_THAT(cut.errors, HasSubstr("the best result so far is in small.php"));
  EXPECT_THAT(plain(json::object(), "small.php"), Not(HasSubstr("error")));
  const auto resumed = on("reduce --out small.php");
  EXPECT_EQ(resumed.exit_code, 0);
  EXPECT_THAT(resumed.errors, HasSubstr("going on from"));
  EXPECT_EQ(shell("ls small*").output, "small.php\n");
}

TEST_F(Application, AReportHasNothingOfTheUsersAndNamesAKnownBug) {
  const json result = json_of("triage --out report");
  EXPECT_EQ(result["culprits"][0]["function"], "SecretShop\\Ledger::blend");
  EXPECT_THAT(result["known"]["path"], HasSubstr("absorption-fold"));
  ASSERT_THAT(result["findings"], SizeIs(1));
  EXPECT_EQ(shell("grep -rliE \"secret|ledger|shop|order.json|$PWD\" report/findings").output, "");
  EXPECT_EQ(shell("grep -c \"$HOME\" report/findings/*/report.md").output, "0\n");
}

TEST_F(Application, GetsItsReportFirstAndNeedsNoNewProfileForAnotherSetting) {
  const auto triage = [&](const std::string& options) {
    return shell(fmt::format("OFFTRACE_CACHE=$PWD/cache $OFFTRACE triage --php {} {} -- tiny.php",
                             php_85(), options));
  };
  folder_.put("tiny.php", "<?php for ($i = 0; $i < 100; $i++) $a = $i | ($i | 8); var_dump($a);");
  EXPECT_THAT(
      triage("--out first").output,
      testing::ContainsRegex("1 finding from 1 hit\n\nIt is a known bug: .*absorption-fold"));
  EXPECT_EQ(triage("--out second -d precision=12").exit_code, 1);
  EXPECT_EQ(shell("find cache -name '*survey*' -o -name 'witness*' | wc -l").output, "1\n");
}

TEST_F(Application, ABugOfALaterRequestGetsATestThatPhpsRunnerFails) {
  folder_.put("later.php",
              "<?php function f() { for ($i = 0; $i < 4; $i++) { $a = $i | ($i | 8); } return $a; "
              "} var_dump(f());");
  const std::string options =
      " -d opcache.jit=tracing -d opcache.jit_hot_loop=61 -d opcache.jit_hot_func=127 "
      "--keep-settings";
  const json result = json_of("reduce --out out/small.php --requests 40" + options, "later.php");
  ASSERT_GT(result["requests"], 1);
  const std::string runner =
      std::filesystem::path(php_85()).parent_path() / "../lib/php/build/run-tests.php";
  EXPECT_THAT(
      shell(fmt::format("NO_INTERACTION=1 {0} -n {1} -n -p {0} --no-color out/small.test.phpt",
                        php_85(), runner))
          .output,
      testing::ContainsRegex("Tests failed +: +1"));
}

class WebServer : public CampaignTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { REQUIRE_INSTALLED(GetParam()); }
  json diff(const std::string& options) {
    return json::parse(
        offtrace(fmt::format("diff --json --php {} {} -- index.php", GetParam(), options)).output);
  }
};

TEST_P(WebServer, SendsEachRequestToOneWorkerAndWritesNothing) {
  folder_.put(
      "index.php",
      "<?php file_put_contents('log', 'x', FILE_APPEND); header('X-Seen: ' . filesize('log'));"
      "for ($i = 0; $i < 99; $i++); echo json_encode([$_GET, $_POST, $_COOKIE]);");
  folder_.put("other.php", "<?php echo 'other';");
  folder_.put("requests",
              "\xEF\xBB\xBF# A visit\r\n/?id=3\rPOST /cart item=7\r\n  Cookie: a=b\r\nGET "
              "/other.php\r\n");
  const json result = diff("--request-list requests");
  EXPECT_EQ(result["verdict"], "agree") << result;
  EXPECT_EQ(result["jit_ran"], true);
  EXPECT_EQ(result["runs"][0]["output"],
            "\n=== GET /?id=3\nX-Seen: 1\n[{\"id\":\"3\"},[],[]]"
            "\n=== POST /cart\nX-Seen: 2\n[[],{\"item\":\"7\"},{\"a\":\"b\"}]\n=== GET "
            "/other.php\nother");
  EXPECT_FALSE(exists(folder_ / "log"));
}

// A trace of the first request goes wrong when the second enters it.
TEST_P(WebServer, FindsABugThatOnlyALaterRequestHas) {
  folder_.put(
      "index.php",
      "<?php function f() { for ($i = 0; $i < 7; $i++) { if ($i >= 6) { $a = 0; }"
      "for ($j = 0; $j < 2; $j++) {} if ($i == 5) { $b = 0; } } return $a; } var_dump(f());");
  const std::string requests =
      "-d opcache.jit_hot_loop=2 -d opcache.jit_hot_func=127 -d opcache.jit_hot_side_exit=8 "
      "--requests ";
  EXPECT_EQ(diff(requests + "1")["verdict"], "agree");
  EXPECT_EQ(diff(requests + "2")["verdict"], "diverge");
}

TEST_P(WebServer, TheDeathOfItsWorkerIsACrash) {
  folder_.put("index.php", "<?php posix_kill(getmypid(), 11);");
  const json result = diff("");
  EXPECT_EQ(result["reason"], "reference crashed");
  EXPECT_THAT(result["detail"], HasSubstr("SIGSEGV"));
}

INSTANTIATE_TEST_SUITE_P(Debian, WebServer, testing::Values(packaged_fpm(), packaged_cgi()));

}  // namespace
}  // namespace offtrace::tests
