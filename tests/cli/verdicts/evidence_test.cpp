// Each row of evidence that `agree` needs, and the reason that is given when one lacks it.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"
#include "tests/common/programs.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Wrong in PHP 8.2 without AVX, and in no other mode.
constexpr std::string_view kWrongWithoutAvx = R"(<?php
function wedge(float $radius, float $angle): array {
    $square = $radius * $radius;
    $area = $angle * 0.25 * $square;
    return [$angle * $square * $radius, $area, $area];
}
for ($n = 0; $n < 200; $n++) $last = wedge(3.0, 1.5);
var_dump($last[1]);
)";

class Evidence : public CampaignTest {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(php_82());
    REQUIRE_INSTALLED(packaged_php());
    REQUIRE_INSTALLED(php_85());
    folder_.put("wrong.php", kShadowedProperty);
    folder_.put("right.php", kHotLoop);
  }

  json diff(const std::string& arguments, const std::string& php = packaged_php()) {
    const auto result = shell(fmt::format("\"$OFFTRACE\" diff --json --php {} {}", php, arguments));
    EXPECT_THAT(result.output, testing::StartsWith("{")) << result.errors;
    return json::parse(result.output);
  }
  json diff_code(const std::string& code, const std::string& options = "",
                 const std::string& php = packaged_php()) {
    folder_.put("main.php", "<?php " + code);
    return diff(options + " -- main.php", php);
  }

  static void expect_lacking(const json& line, const char* row, const char* words) {
    EXPECT_EQ(line["verdict"], "inconclusive") << words;
    EXPECT_EQ(line.value("row", ""), row) << words;
    EXPECT_THAT(line.value("detail", ""), HasSubstr(words));
  }
};

TEST_F(Evidence, WhatIsNoPhpProgramDoesNoWork) {
  folder_.put("notes.txt", "Nothing to run\n");
  folder_.put("short.php", "<? echo 1;");
  folder_.put("idle.sh", "#!/bin/sh\ncat <<END\n<?php echo 1;\nEND\n");
  expect_lacking(diff("notes.txt"), "the work was done", "finds no code");
  expect_lacking(diff("-d short_open_tag=0 short.php"), "the work was done", "finds no code");
  expect_lacking(diff("-- idle.sh"), "the work was done", "runs no PHP script");
  EXPECT_EQ(offtrace("diff --php " + packaged_php() + " -- notes.txt").exit_code, 2);
}

TEST_F(Evidence, TheCommandsOwnPhpIsTheOneUnderTest) {
  folder_.put("version.php", "<?php echo PHP_VERSION, ' ', ini_get('precision');");
  const json line = diff("-d precision=5 -- sh -c 'php version.php'", php_85());
  EXPECT_EQ(line["verdict"], "agree");
  EXPECT_EQ(line["runs"][0]["output"], "8.5.9 5");
  expect_lacking(diff_code("passthru('" + php_85() + " -n right.php');"), "the mode was on",
                 "starts PHP 8.5.9");
}

TEST_F(Evidence, AChildsOwnSettingsDoNotReachTheReference) {
  const json line = diff_code(
      "passthru(PHP_BINARY . ' -d opcache.enable_cli=1 -d opcache.jit=tracing -d "
      "opcache.jit_buffer_size=8M -d opcache.file_update_protection=0 wrong.php');");
  EXPECT_EQ(line["verdict"], "diverge");
  EXPECT_EQ(line["mode"], "tracing");
}

TEST_F(Evidence, AChildSeesNothingOfOurs) {
  folder_.put("look.php",
              "<?php echo json_encode([$argv, getenv('LD_PRELOAD'), getenv('OFFTRACE_CONTROL')]);");
  const json line = diff_code("passthru(PHP_BINARY . ' -d x=1 -f look.php -- -d y 2>&1');");
  EXPECT_EQ(line["verdict"], "agree");
  EXPECT_EQ(line["runs"][3]["output"], R"([["look.php","-d","y"],false,false])");
}

TEST_F(Evidence, ThePrintedCommandShowsABugOfAChild) {
  folder_.put("main.php", "<?php passthru('php wrong.php');");
  const json line = diff("-- main.php");
  const std::string report = offtrace("diff --php " + packaged_php() + " -- main.php").output;
  const std::size_t start = report.find("to see it: ") + 11;
  EXPECT_EQ(shell("TMPDIR=$PWD; " + report.substr(start, report.find('\n', start) - start)).output,
            line["differences"][0]["other"].get<std::string>() + "\n");
}

TEST_F(Evidence, WhatOnlyAChildDoesCountsThoughNobodyLooks) {
  folder_.put("quiet.php",
              "<?php ob_start(); require 'wrong.php'; ob_end_clean();"
              "if ($sum != 800) $argv[1] == 'dies' ? missing() : posix_kill(getmypid(), 11);");
  const json fatal = diff_code("exec(PHP_BINARY . ' quiet.php dies 2>&1');");
  EXPECT_EQ(fatal["differences"][0]["where"], "the fatal errors");
  EXPECT_EQ(diff_code("exec(PHP_BINARY . ' quiet.php crashes 2>&1');")["kind"], "crash");
}

TEST_F(Evidence, AProgramMayPollAServerOfItsOwn) {
  const json line = diff_code(R"(
      $server = proc_open([PHP_BINARY, '-S', '127.0.0.1:48743'], [1 => ['null'], 2 => ['null']], $pipes);
      while (!@fsockopen('127.0.0.1', 48743)) usleep(10000);
      echo file_get_contents('http://127.0.0.1:48743/wrong.php');
      proc_terminate($server);)");
  EXPECT_EQ(line["verdict"], "diverge") << line.value("detail", "");
}

TEST_F(Evidence, AProcessThatIsLeftRunningIsNamed) {
  expect_lacking(diff_code("exec('sleep 100 >/dev/null 2>&1 &');", "--timeout 1s"),
                 "the run ended by itself", "leaves sleep running");
}

TEST_F(Evidence, AJitThatIsSwitchedOffIsNoAgreement) {
  expect_lacking(diff_code("ini_set('opcache.jit', 'off'); require 'wrong.php';"),
                 "the mode was on", "the JIT is off");
  folder_.put("all.txt", "/\n");
  expect_lacking(diff("-d opcache.blacklist_filename=$PWD/all.txt wrong.php"), "the mode was on",
                 "takes none of its files");
  expect_lacking(diff("-d opcache.file_update_protection=60 wrong.php"), "the mode was on",
                 "younger");
  shell("touch -d 2020-01-01 right.php");
  EXPECT_EQ(diff("-d opcache.file_update_protection=60 right.php")["verdict"], "agree");
}

TEST_F(Evidence, CodeThatOpcachePassesOverIsNoAgreement) {
  shell("touch -d @0 wrong.php");
  expect_lacking(diff_code("require 'wrong.php';"), "the mode was on", "has no date");
  EXPECT_EQ(diff_code("require 'wrong.php';", "-d opcache.validate_timestamps=0")["verdict"],
            "diverge");
  expect_lacking(diff_code("opcache_reset(); require 'right.php';"), "the mode was on", "reset");
}

TEST_F(Evidence, AHardenedPhpIniIsNoObstacle) {
  folder_.put("hard.ini", fmt::format("open_basedir={}\ndisable_functions=opcache_get_status,exec\n"
                                      "opcache.restrict_api=/none\n",
                                      folder_.path().native()));
  EXPECT_EQ(diff_code("require 'right.php'; echo memory_get_usage();", "-c hard.ini")["verdict"],
            "agree");
}

TEST_F(Evidence, TheUsersOwnSettingsRunAsGivenOrAreRefused) {
  folder_.put("own.ini", "opcache.jit=1255\nopcache.jit_buffer_size=3M\n");
  EXPECT_EQ(diff("-c own.ini -- right.php", php_85())["runs"][2]["ini"]["opcache.jit_buffer_size"],
            "3M");
  folder_.put("bad.ini", "x=a(b\nprecision=7\n");
  EXPECT_THAT(diff("-c bad.ini -- right.php")["detail"], HasSubstr("bad.ini on line 1"));
  EXPECT_NE(diff("-d 'x=a(b' right.php")["verdict"], "agree");
}

TEST_F(Evidence, AFileThatFailsOnlyWithoutPhpIniIsNoAgreement) {
  create_directory(folder_ / "ini");
  folder_.put("ini/path.ini", fmt::format("include_path={}/ini\n", folder_.path().native()));
  folder_.put("ini/library.php", kShadowedProperty);
  folder_.put("main.php", "<?php require 'library.php';");
  const auto result =
      shell("PHP_INI_SCAN_DIR=$PWD/ini $OFFTRACE diff main.php --json --php " + php_85());
  expect_lacking(json::parse(result.output), "the work was done", "without your php.ini");
}

// As when Debian's php was unpacked beside a later release of the same version.
TEST_F(Evidence, AnExtensionOfPhpIniThatThisPhpCannotLoadIsLeftOut) {
  folder_.put("ini/20-foreign.ini", "extension=foreign\n");
  folder_.put("modules/foreign.so", "no library");
  folder_.put("one.phpt", "--TEST--\nOne\n--FILE--\n<?php echo 1;\n--EXPECT--\n1\n");
  const support::ProcessResult result = shell(
      "PHP_INI_SCAN_DIR=$PWD/ini $OFFTRACE replay one.phpt -d extension_dir=$PWD/modules --php " +
      php_85());
  EXPECT_EQ(result.exit_code, 0) << result.output;
}

TEST_F(Evidence, InputThatTheProgramWasNotGivenIsNoAgreement) {
  const std::string code = "if (fgets(STDIN)) require 'wrong.php';";
  expect_lacking(diff_code(code, "<right.php"), "the work was done", "--stdin");
  EXPECT_EQ(diff_code(code, "--stdin - <right.php")["verdict"], "diverge");
  EXPECT_EQ(diff_code("echo 1;", "<right.php")["verdict"], "agree");
}

TEST_F(Evidence, ThereIsAModeWithoutAvx) {
  if (support::this_processor() != "x86_64") GTEST_SKIP() << "only x86-64 has AVX";
  folder_.put("area.php", kWrongWithoutAvx);
  EXPECT_EQ(diff("area.php", php_82())["ini"]["opcache.jit"], "254");
}

TEST_F(Evidence, ABugOfPreloadingIsNotInTheReference) {
  folder_.put("Clock.php", "<?php interface Clock {}");
  folder_.put("boot.php",
              "<?php function stopped(): Clock { return new class implements Clock {}; }");
  const std::string page =
      "spl_autoload_register(fn ($name) => require \"$name.php\"); require_once 'boot.php';"
      "try { stopped(); echo 'fine'; } catch (TypeError) { echo 'no clock'; }";
  const std::string options =
      "-d opcache.preload=$PWD/boot.php -d opcache.preload_user=$(id -un) --requests ";
  EXPECT_EQ(diff_code(page, options + "1", php_85())["verdict"], "agree");
  EXPECT_EQ(diff_code(page, options + "2", php_85())["verdict"], "diverge");
}

TEST_F(Evidence, APreloadThatPhpRefusesIsNamed) {
  expect_lacking(
      diff("-d opcache.preload=$PWD/none.php -d opcache.preload_user=$(id -un) right.php"),
      "the work was done", "none.php");
}

TEST_F(Evidence, ABaselineThatCannotJudgeExcusesNothing) {
  folder_.put(
      "new.phpt",
      fmt::format(
          "--TEST--\nx\n--FILE--\n{} class K {{ const int N = 1; }}\n--EXPECT--\nint(107)\n",
          kAbsorbedOr));
  for (const char* command : {"diff", "replay"}) {
    EXPECT_EQ(
        offtrace(fmt::format("{} new.phpt --php {} --baseline {}", command, php_85(), php_82()))
            .exit_code,
        1)
        << command;
  }
}

TEST_F(Evidence, ATestThatMissesItsExpectationInEveryRunIsNoAgreement) {
  folder_.put("off.phpt", "--TEST--\nx\n--FILE--\n<?php echo 1;\n--EXPECT--\n2\n");
  EXPECT_EQ(diff("off.phpt")["reason"], "misses its expectation");
}

TEST_F(Evidence, AnInconclusiveVerdictShowsTheLineThatDiffered) {
  const json line = diff_code("echo \"first\\n\", opcache_get_status() ? 'on' : 'off';");
  EXPECT_EQ(line["row"], "all was compared");
  EXPECT_EQ(line["differences"], json::parse(R"([{"where": "the output", "line": 2,
      "reference": "off", "other": "on", "mode": "optimizer"}])"));
}

TEST_F(Evidence, WorkThatAFakeWouldSkipIsNotMasked) {
  EXPECT_NE(
      diff_code(
          "if (memory_get_usage() > 1e8) echo \"0\\n\"; else require 'wrong.php';")["verdict"],
      "agree");
}

TEST_F(Evidence, AMaskHidesNothingElseThatGoesIntoItsToken) {
  const std::string hash =
      "echo md5(ob_get_clean() . memory_get_usage() . spl_object_id(new stdClass));";
  EXPECT_EQ(diff_code("ob_start(); require 'wrong.php';" + hash)["verdict"], "diverge");
  EXPECT_EQ(diff_code("ob_start(); require 'right.php';" + hash)["verdict"], "agree");
}

TEST_F(Evidence, WorkThatOnlyTheRealClockLeadsToIsDone) {
  const std::string is_slow =
      "$start = microtime(true); exec('sleep 0.05'); if (microtime(true) - $start > 0.04)";
  EXPECT_NE(diff_code(is_slow + "require 'wrong.php';")["verdict"], "agree");
  const json right = diff_code(is_slow + "require 'right.php';");
  EXPECT_EQ(right["verdict"], "agree");
  EXPECT_EQ(right["runs"][0]["output"], "45250\n");
}

TEST_F(Evidence, AnInheritedDescriptorIsComparedAndNotWritten) {
  for (const int number : {3, 4, 9}) {
    const json line = diff_code(
        fmt::format(
            "ob_start(); require 'wrong.php'; file_put_contents('php://fd/{}', ob_get_clean());",
            number),
        fmt::format("{}>>report", number));
    EXPECT_EQ(line["verdict"], "diverge") << number;
    EXPECT_EQ(file_size(folder_ / "report"), 0);
  }
}

TEST_F(Evidence, AProgramMayLogToItsStreamsByTheirPaths) {
  const json line =
      diff_code("error_log('out', 3, '/dev/stdout'); error_log('err', 3, '/dev/stderr');");
  EXPECT_EQ(line["runs"][0]["output"], "out");
  EXPECT_EQ(line["runs"][0]["stderr"], "err");
}

TEST_F(Evidence, ACommandThatOnlyComplainsDidNoWork) {
  expect_lacking(diff_code("echo 'No database'; exit(1);"), "the work was done", "No database");
  EXPECT_EQ(diff_code("require 'right.php'; exit(1);")["verdict"], "agree");
  folder_.put("phpunit/src/TextUI/Command.php",
              "<?php require 'right.php'; echo $argv[1]; exit(1);");
  folder_.put("runner.php", "<?php require 'phpunit/src/TextUI/Command.php';");
  expect_lacking(diff("-- runner.php 'Cannot open file'"), "the work was done", "runs no test");
  expect_lacking(diff("-- runner.php 'Tests: 2, Assertions: 0, Errors: 2.'"), "the work was done",
                 "runs no test");
  EXPECT_EQ(diff("-- runner.php 'Tests: 2, Assertions: 2, Failures: 1.'")["verdict"], "agree");
}

TEST_F(Evidence, AScriptThatHidesTheFailureOfItsPhpDidNoWork) {
  folder_.put("complain.php", "<?php echo 'No database'; exit(1);");
  folder_.put("job.sh", "#!/bin/sh\nphp complain.php | cat\n");
  expect_lacking(diff("-- job.sh"), "the work was done", "each php that it starts fails");
  folder_.put("job.sh", "#!/bin/sh\nphp complain.php || php right.php\n");
  EXPECT_EQ(diff("-- job.sh")["verdict"], "agree");
}

TEST_F(Evidence, AProgramMayLookForWhatIsPreloaded) {
  folder_.put("library.php", "<?php function seven() { return 7; }");
  folder_.put("boot.php", "<?php opcache_compile_file(__DIR__ . '/library.php');");
  const json line = diff_code("echo function_exists('seven') ? seven() : 'no library';",
                              "-d opcache.preload=$PWD/boot.php -d opcache.preload_user=$(id -un)");
  EXPECT_EQ(line["verdict"], "agree");
  EXPECT_EQ(line["runs"][0]["output"], "7");
}

TEST_F(Evidence, AWarningThatOpcacheKeepsFromTheErrorHandlerIsNoDivergence) {
  folder_.put("old.php", "<?php function old($optional = 1, $required) {}");
  const std::string code = "set_error_handler(fn () => print 'handled'); require 'old.php';";
  for (const char* options : {"", "-d display_errors=0", "-d opcache.record_warnings=1"})
    expect_lacking(diff_code(code + "require 'right.php';", options), "all was compared",
                   "handler");
  EXPECT_EQ(diff_code(code + "require 'right.php';", "", php_85())["verdict"], "agree");
  EXPECT_EQ(diff_code("require 'wrong.php';" + code)["verdict"], "diverge");
}

TEST_F(Evidence, APoolGivesItsSettingsAndVariablesAndLocksTheAdministrators) {
  const std::string fpm = packaged_fpm();
  REQUIRE_INSTALLED(fpm);
  folder_.put("www.conf", R"([www]
pm = dynamic
php_admin_value[precision] = 5 ; a comment
php_value[precision] = 6
php_value[user_agent] = "a;b"
php_admin_flag[ignore_user_abort] = on
php_admin_value[opcache.jit] = disable
env[POOL] = $pool
env[COPY] = $OFFTRACE
)");
  const json line = diff_code(
      "echo json_encode([ini_set('precision', 9), ini_get('precision'), ini_set('user_agent', ''),"
      "ignore_user_abort(), getenv('POOL'), getenv('COPY') === getenv('OFFTRACE')]);"
      "require 'right.php';",
      "--pool www.conf", fpm);
  EXPECT_EQ(line["verdict"], "agree") << line;
  EXPECT_EQ(line["runs"][0]["output"], "[false,\"5\",\"a;b\",1,\"www\",true]45250\n");

  for (const auto& [text, complaint] : {std::pair("[a]\n[b]\n", "the pools a and b"),
                                        {"[global]\ninclude=pool.d/*\n", "includes others"},
                                        {"precision=5\n", "has no pool"}}) {
    folder_.put("bad.conf", text);
    EXPECT_THAT(offtrace("diff --pool bad.conf --php " + fpm + " -- right.php").errors,
                HasSubstr(complaint));
  }
}

class ServerEvidence : public Evidence, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Evidence::SetUp();
    REQUIRE_INSTALLED(GetParam());
  }
  json serve(const std::string& code, const std::string& options = "") {
    return diff_code(code, options, GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(Debian, ServerEvidence, testing::Values(packaged_fpm(), packaged_cgi()));

TEST_P(ServerEvidence, ASiteOfErrorsIsNoAgreementButOneErrorPageIs) {
  expect_lacking(serve("http_response_code(503);"), "the work was done", "every reply is an error");
  expect_lacking(serve("echo 1; flush(); missing();", "-d display_errors=0 -d log_errors=0"),
                 "the work was done", "undefined function missing");
  expect_lacking(serve("header('Location: /login');"), "the work was done", "sent elsewhere");
  folder_.put("visit", "/right.php\n/gone\n");
  const json line = serve("http_response_code(404);", "--request-list visit");
  EXPECT_EQ(line["verdict"], "agree");
  EXPECT_EQ(line["runs"][0]["replies"][1]["status"], 404);
}

TEST_P(ServerEvidence, EachRequestNeedsAWholeReply) {
  expect_lacking(serve("header('Content-Length: 99'); echo 1;"), "the work was done",
                 "no whole reply");
  const std::string long_value(40'000, 'x');
  folder_.put("large", fmt::format("/\n  Cookie: a={0}\n  X-Other: {0}\n", long_value));
  EXPECT_EQ(serve("echo strlen($_COOKIE['a']);", "--request-list large")["runs"][0]["output"],
            "40000");
  folder_.put("huge", fmt::format("/\n  Cookie: a={0}{0}\n", long_value));
  expect_lacking(serve("echo 1;", "--request-list huge"), "the work was done", "HTTP_COOKIE");
}

TEST_P(ServerEvidence, APageBehindALoginIsReached) {
  folder_.put("visit", "POST /login user=me\n/account\n");
  EXPECT_EQ(
      serve("if ($_POST) setcookie('user', $_POST['user']); elseif ($_COOKIE) require 'wrong.php';",
            "--request-list visit")["verdict"],
      "diverge");
}

TEST_P(ServerEvidence, ACrashAfterTheReplyCounts) {
  const json line = serve(
      "if (PHP_SAPI == 'fpm-fcgi') fastcgi_finish_request(); ob_start(); require 'wrong.php';"
      "ob_end_clean(); usleep(50000); if ($sum != 800) posix_kill(getmypid(), 11);");
  EXPECT_EQ(line["kind"], "crash");
}

TEST_P(ServerEvidence, ACrashAsTheWorkerShutsDownCounts) {
  const json line = serve(
      "ob_start(); require 'wrong.php'; ob_end_clean(); echo 'sent';"
      "$c = FFI::cdef('void *dlsym(void *, const char *); int on_exit(void *, void *);');"
      "if ($sum != 800) $c->on_exit($c->dlsym(null, 'abort'), null);",
      "-d ffi.enable=1");
  EXPECT_EQ(line["kind"], "crash") << line;
}

TEST_P(ServerEvidence, WhatFollowsAScriptsNameIsItsPathInfo) {
  folder_.put("a page.php", "<?php echo $_SERVER['SCRIPT_NAME'], '|', $_SERVER['PATH_INFO'];");
  folder_.put("visit", "/a%20page.php/caf%C3%A9/100%?q=%20\n");
  EXPECT_EQ(serve("echo 'entry';", "--request-list visit")["runs"][0]["output"],
            "/a page.php|/caf\xC3\xA9/100%");
}

TEST_P(ServerEvidence, AUserIniThatSwitchesOpcacheOffIsNoAgreement) {
  folder_.put(".user.ini", "opcache.enable=0\n");
  expect_lacking(serve("require 'wrong.php';"), "the mode was on", "opcache is off");
}

}  // namespace
}  // namespace offtrace::tests
