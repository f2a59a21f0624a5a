// Real PHP as a target: the matrix, the fork server, containment, and programs that would mislead.
#include "harness/php/php_target.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "harness/oracle/oracle.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text.h"
#include "tests/common/programs.h"
#include "tests/common/real_php.h"

namespace offtrace::harness {
namespace {

using support::Seconds;
using testing::HasSubstr;
using tests::kHotLoop;

class RealPhp : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { REQUIRE_INSTALLED(path()); }

  static std::string path() { return GetParam() == "85" ? tests::php_85() : tests::php_82(); }
  static std::unique_ptr<Target> open(php::Options options = {}) {
    options.path = path();
    return php::open(options);
  }
  static Judgement judge(Target& target, const Subject& subject) {
    return Oracle(target, {.limits = {.timeout = Seconds(2), .max_memory = 32U << 20}})
        .judge(subject);
  }
  static Subject hot(std::string_view rest) { return {std::string(kHotLoop).append(rest)}; }
};

INSTANTIATE_TEST_SUITE_P(Php, RealPhp, testing::Values("85", "82"),
                         [](const auto& version) { return version.param; });

TEST_P(RealPhp, EveryJitModeOfTheMatrixCompilesCode) {
  const auto target = open();
  EXPECT_TRUE(target->instrumentation() != nullptr);
  const Judgement judgement = judge(*target, hot(""));
  EXPECT_EQ(judgement.verdict, Verdict::Agree);
  ASSERT_EQ(judgement.runs.size(), 11);
  for (const harness::Run& run : judgement.runs) {
    // A function JIT that waits for hot code does not tell.
    const bool waits = support::contains(describe(run.configuration), "1235");
    EXPECT_EQ(run.outcome.jit.ran, run.configuration.mode >= Mode::Tracing && !waits);
    EXPECT_EQ(run.outcome.errors, "");
  }
}

TEST_P(RealPhp, AProgramThatDoesNotCompileRanNoJitCode) {
  const Judgement judgement = judge(*open(), hot("break;"));
  EXPECT_EQ(judgement.verdict, Verdict::Agree);
  EXPECT_FALSE(judgement.jit_ran());
}

TEST_P(RealPhp, VariedSettingsAreAllAccepted) {
  const auto target = open();
  std::set<Ini> seen;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Configuration configuration = target->profile().for_trial({}, seed, 0).back();
    seen.insert(configuration.ini);
    const Outcome outcome = target->run(hot(""), configuration, {});
    EXPECT_EQ(outcome.output, "45250\n") << describe(configuration) << outcome.message;
  }
  EXPECT_GT(seen.size(), 20);
}

// A reducer may drop any setting of a configuration, and then must not find a difference.
TEST_P(RealPhp, EveryConfigurationPreloadsTheSubjectsOwnFile) {
  const auto target = open();
  for (const std::string word : {"first", "second"}) {
    Subject subject("<?php echo word();");
    subject.ini = {{"opcache.preload", "boot.inc"}, {"opcache.preload_user", "root"}};
    subject.files = {{"boot.inc", "<?php function word() { return '" + word + "'; }"}};
    for (const Configuration& row : {Configuration(), target->profile().matrix({}).front()})
      EXPECT_EQ(target->run(subject, row, {}).output, word) << describe(row);
  }
}

TEST_P(RealPhp, ASubjectGetsItsFilesArgumentsInputAndEnvironment) {
  Subject subject(
      "<?php echo require __DIR__ . '/lib/a.php', $argv[1], fgets(STDIN), getenv('FOURTH');");
  subject.files = {{"lib/a.php", "<?php return 1;"}};
  subject.arguments = {"2"};
  subject.input = "3";
  subject.environment = {{"FOURTH", "4"}};
  const Judgement judgement = judge(*open(), subject);
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.detail;
  EXPECT_EQ(judgement.reference().output, "1234");
}

TEST_P(RealPhp, TheRequestsOfASubjectShareOneJit) {
  const auto target = open();
  Subject subject = hot("");
  subject.requests = 2;
  const Configuration tracing = first_in_mode(target->profile().matrix({}), Mode::Tracing).value();
  const Outcome twice = target->run(subject, tracing, {});
  EXPECT_THAT(twice.output, testing::ContainsRegex("45250.*45250"));
  EXPECT_EQ(twice.jit.root_traces, target->run(hot(""), tracing, {}).jit.root_traces);
}

TEST_P(RealPhp, AWarningThatOpcacheGivesOnlyAtTheFirstCompilationIsNoBug) {
  const auto target = open();
  Subject subject = hot("require __DIR__ . '/old.php';");
  subject.files = {{"old.php", "<?php $f = function ($a = 1, $b) {};"}};
  subject.requests = 2;
  const Judgement in_two_requests = judge(*target, subject);
  EXPECT_THAT(in_two_requests.reference().output, testing::ContainsRegex("Deprec.*Deprec"));
  EXPECT_EQ(in_two_requests.verdict, Verdict::Inconclusive) << in_two_requests.detail;

  subject.requests = 1;
  subject.script += "require __DIR__ . '/old.php';";
  const Judgement in_one = judge(*target, subject);
  EXPECT_EQ(in_one.verdict, Verdict::Inconclusive);
  EXPECT_THAT(in_one.detail, HasSubstr("opcache.record_warnings=1"));
  subject.ini["opcache.record_warnings"] = "1";
  EXPECT_EQ(judge(*target, subject).verdict, Verdict::Agree);
}

TEST_P(RealPhp, AWarningThatOnlyTheOptimizerGivesIsABugAlsoAfterAnInclude) {
  Subject subject("<?php require __DIR__ . '/empty.php'; function f() { echo [], ''; }");
  subject.files = {{"empty.php", "<?php"}};
  EXPECT_EQ(judge(*open(), subject).verdict, Verdict::Diverge);
  subject.requests = 2;
  EXPECT_EQ(judge(*open(), subject).verdict, Verdict::Diverge);
}

TEST_P(RealPhp, ATestThatSwitchesTheJitOffIsComparedWithoutIt) {
  Subject subject = hot("");
  subject.is_test = true;
  subject.ini["opcache.jit"] = "disable";
  const Judgement judgement = judge(*open(), subject);
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.detail;
  EXPECT_FALSE(judgement.jit_ran());
}

TEST_P(RealPhp, AHastyGlanceGivesNoFalseHang) {
  const auto target = open();
  // Only the runs with opcache are slow, and for longer than a hasty glance waits.
  const Subject subject =
      hot("if (ini_get('opcache.enable_cli')) for ($n = 0; $n < 200; $n++) md5(str_repeat('a', "
          "300000));");
  const std::vector rows = {first_in_mode(target->profile().matrix({}), Mode::Tracing).value()};
  Oracle oracle(*target, {.limits = kGenerousLimits, .hasty = true});
  const Judgement suspicion = oracle.glance(subject, rows);
  ASSERT_TRUE(suspicion.diverges());
  EXPECT_EQ(suspicion.kind, Kind::Hang);
  EXPECT_FALSE(oracle.confirm(subject, suspicion).diverges());
}

TEST_P(RealPhp, AForkedRunIsLikeAFreshOne) {
  const auto target = open();
  const Configuration tracing = first_in_mode(target->profile().matrix({}), Mode::Tracing).value();
  for (const char* ending :
       {"exit(7);", "throw new Error('x');", "ob_start(); echo 'buffered';", "echo \"\\0\\xff\";",
        "register_shutdown_function(function () { exit(9); });", "fwrite(STDERR, 'e');", ""}) {
    const Outcome forked = target->run(hot(ending), tracing, {.feedback = true});
    const Outcome fresh =
        target->run(hot(ending), tracing, {.feedback = true, .fresh_process = true});
    EXPECT_TRUE(same_behaviour(forked, fresh)) << ending;
    EXPECT_EQ(forked.jit.side_traces, fresh.jit.side_traces);
    EXPECT_THAT(forked.trace_log, HasSubstr("TRACE 1 exit"));
  }
}

TEST_P(RealPhp, FindsAMiscompileAndGivesSettingsThatRepeatIt) {
  const Judgement judgement = judge(*open(), {std::string(tests::kShadowedProperty)});
  ASSERT_TRUE(judgement.diverges());
  EXPECT_EQ(judgement.failing().configuration.mode, Mode::Tracing);

  const support::ScratchFolder folder;
  support::Command plain{.arguments = {path(), "-n"}};
  for (const auto& [name, value] : judgement.failing().configuration.ini) {
    plain.arguments.push_back(fmt::format("-d{}={}", name, value));
  }
  plain.arguments.push_back(folder.put("bug.php", tests::kShadowedProperty));
  EXPECT_EQ(support::run_process(plain).output, judgement.failing().outcome.output);
}

TEST_P(RealPhp, HarmlessUseOfClocksAndChanceHidesNoBug) {
  const auto target = open();
  for (const char* addition :
       {"// php -d opcache.jit=tracing; mt_rand(), memory_get_usage()",
        "if ($argc > 1) echo memory_get_usage();",
        "$start = microtime(true); fwrite(STDERR, hrtime(true));",
        "echo strcmp('1.', 'ab') <=> 0, substr_compare('abc', 'B', 1, 1, true);",
        "mt_srand(3); echo mt_rand();", "$unused = random_int(0, 9);"}) {
    const Judgement judgement = judge(*target, {std::string(tests::kShadowedProperty) + addition});
    EXPECT_TRUE(judgement.diverges()) << addition << ": " << judgement.detail;
  }
}

TEST_P(RealPhp, TheSizeOfAStringComparisonIsNoEvidence) {
  const auto target = open();
  for (const std::string use : {"strcmp('1.', 'ab')", "strncmp('a', 'z', 1) === -1"}) {
    const Judgement judgement = judge(
        *target, {support::replace_all(tests::kShadowedProperty, "echo ", "echo " + use + ", ")});
    EXPECT_EQ(judgement.verdict, Verdict::Inconclusive) << use;
    EXPECT_THAT(judgement.detail, testing::HasSubstr("more than the sign")) << use;
    // It spoils only its own line.
    EXPECT_TRUE(
        judge(*target, {fmt::format("{}echo {};", tests::kShadowedProperty, use)}).diverges());
  }
}

TEST_P(RealPhp, ClocksAndChanceArePinned) {
  const auto target = open();
  for (const char* source :
       {"echo mt_rand();", "echo random_int(0, 1 << 40);",
        "$a = range(1, 99); shuffle($a); echo join($a);",
        "echo bin2hex((new Random\\Engine\\Secure)->generate());",
        "echo time(), date('c'), uniqid();", "echo $_SERVER['REQUEST_TIME_FLOAT'];",
        "$t = hrtime(true); echo hrtime(true) - $t;", "echo getmypid(), uniqid('', true);",
        "echo bin2hex(openssl_random_pseudo_bytes(8));",
        "echo md5(file_get_contents('/dev/urandom', length: 8));",
        "echo json_encode([getrusage(), sys_getloadavg()]);"}) {
    const Judgement judgement = judge(*target, hot(source));
    EXPECT_EQ(judgement.verdict, Verdict::Agree) << source << ": " << judgement.detail;
    EXPECT_THAT(judgement.not_compared, testing::IsEmpty()) << source;
  }
}

TEST_P(RealPhp, AWrittenFileAgesByThePinnedClock) {
  const Outcome outcome =
      open()->run({"<?php touch('old'); time_sleep_until(time() + 1); file_put_contents('new', 1); "
                   "touch('set', 99);"
                   "echo time() - filemtime('old'), time() - filemtime('new'), filemtime('set');"},
                  {}, {.limits = kGenerousLimits});
  EXPECT_EQ(outcome.output, "1099");
}

TEST_P(RealPhp, AProgramThatUsesItsIdGetsOneThatWorks) {
  const auto target = open();
  for (const char* source : {"echo (int) is_dir('/proc/' . getmypid());",
                             "system('kill -0 ' . getmypid() . ' && printf 1');",
                             "echo (int) (getmypid() == exec('echo $PPID'));"}) {
    const Subject subject = {fmt::format("<?php error_reporting(0); {}", source)};
    EXPECT_EQ(target->run(subject, {}, {}).output, "1") << source;
  }
}

TEST_P(RealPhp, ATokenThatVariesByItselfIsLeftOutAndNamed) {
  const auto target = open();
  for (const auto& [source, why] :
       {std::pair("system('head -c16 /dev/urandom | md5sum');", "varies between"),
        {"$f = 'memory_get_' . 'usage'; echo $f();", "depends on memory_get_usage()"},
        {"system('echo $$');", "varies between"}}) {
    const Judgement judgement = judge(*target, hot(source));
    EXPECT_EQ(judgement.verdict, Verdict::Agree) << source << ": " << judgement.detail;
    ASSERT_EQ(judgement.not_compared.size(), 1) << source;
    EXPECT_EQ(judgement.not_compared.front().line, 2);
    EXPECT_THAT(judgement.not_compared.front().why, HasSubstr(why));
  }
}

TEST_P(RealPhp, AwkwardProgramsAreInconclusiveWithTheirReason) {
  const auto target = open();
  const std::vector<std::pair<const char*, Reason>> programs = {
      {"echo str_repeat('. ', crc32(exec('od -N8 /dev/urandom | head -1')) % 999);",
       Reason::Nondeterministic},
      {"echo str_repeat('. ', memory_get_usage() % 997);", Reason::InspectsEngine},
      {"$f = 'memory_get_' . 'usage'; exit($f() % 251);", Reason::InspectsEngine},
      {"$a = [1, 2]; debug_zval_dump($a);", Reason::InspectsEngine},
      {"var_dump(ini_get('opcache.jit'));", Reason::InspectsEngine},
      {"var_dump(ini_get('opcache.enable_cli'));", Reason::InspectsEngine},
      {"var_dump((bool) opcache_get_status());", Reason::InspectsEngine},
      {"while (true);", Reason::LimitExceeded},
      {"while (true) echo str_repeat('x', 999);", Reason::LimitExceeded},
      {"for ($a = []; ; ) $a[] = str_repeat('x', 999);", Reason::LimitExceeded},
      {"function f() { f(); } f();", Reason::LimitExceeded},
      {"echo 1 2;", Reason::SyntaxError},
  };
  for (const auto& [source, reason] : programs) {
    const Judgement judgement = judge(*target, hot(source));
    EXPECT_EQ(judgement.verdict, Verdict::Inconclusive) << source;
    EXPECT_EQ(name_of(judgement.reason), name_of(reason)) << source << ": " << judgement.detail;
  }
}

TEST_P(RealPhp, OddButSteadyProgramsAgree) {
  const auto target = open();
  for (const char* source :
       {"exit(7);", "for ($i = 0; $i < 256; $i++) echo chr($i);",
        "echo md5(__FILE__), __DIR__, getcwd();", "echo $undefined;", "throw new Exception('x');",
        "var_dump(fgets(STDIN));", "eval('1 2');", "mt_srand(1); echo mt_rand();",
        "fclose(STDOUT); fclose(STDERR);", "echo \"\\nFatal error: Out of memory\";"}) {
    const Judgement judgement = judge(*target, hot(source));
    EXPECT_EQ(judgement.verdict, Verdict::Agree) << source << ": " << judgement.detail;
    EXPECT_THAT(judgement.reference().output, testing::Not(HasSubstr("offtrace-scratch")));
  }
}

TEST_P(RealPhp, SettingsAreHonouredButNeverReachTheReferencesJit) {
  const auto target = open({.ini = {{"precision", "3"}, {"opcache.jit_hot_loop", "7"}}});
  Subject subject =
      hot("echo M_PI, ' ', ini_get('opcache.jit_hot_loop'), ' ', ini_get('opcache.jit_hot_func');");
  subject.ini = {{"precision", "9"},
                 {"opcache.enable_cli", "1"},
                 {"opcache.jit", "1255"},
                 {"opcache.jit_hot_func", "5"},
                 {"opcache.optimization_level", "-1"}};
  const std::vector<Configuration> matrix = target->profile().matrix(subject);
  EXPECT_EQ(target->run(subject, matrix[1], {}).output, "45250\n3.14 7 5");
  EXPECT_EQ(matrix[0].ini.at("opcache.jit"), "disable");
  EXPECT_EQ(matrix[0].ini.at("opcache.optimization_level"), "0x7FFEBFFF");
  EXPECT_EQ(matrix[1].ini.at("opcache.jit"), "1255");
  EXPECT_EQ(first_in_mode(matrix, Mode::Function).value().ini.at("opcache.jit"), "function");

  subject.script =
      "<?php echo M_PI; var_dump(function_exists('opcache_get_status') && opcache_get_status());";
  EXPECT_EQ(target->run(subject, {}, {}).output, "3.14bool(false)\n");
}

TEST_P(RealPhp, AJitThatStaysOffIsNoAgreement) {
  for (const Ini& ini : {Ini{{"opcache.jit", "off"}}, Ini{{"opcache.enable", "0"}},
                         Ini{{"opcache.jit_buffer_size", "0"}}, Ini{{"opcache.jit", "nonsense"}},
                         Ini{{"opcache.file_update_protection", "100"}}}) {
    const auto target = open({.ini = ini});
    const Judgement judgement = judge(*target, hot(""));
    EXPECT_EQ(judgement.verdict, Verdict::Inconclusive) << ini.begin()->first;
    EXPECT_EQ(judgement.reason, Reason::JitUnavailable) << ini.begin()->first;
    EXPECT_NE(target->info().jit_problem, "");
  }
}

TEST_P(RealPhp, ARewoundProcessKeepsNothingOfEarlierRuns) {
  const auto target = open();
  const Configuration tracing = first_in_mode(target->profile().matrix({}), Mode::Tracing).value();
  const Subject probe =
      hot("echo getcwd(), umask(), getenv('LEFT'), ini_get('precision'), memory_get_usage(), "
          "mt_rand(), count(scandir('/proc/self/fd')) > 40;");
  const Outcome first = target->run(probe, tracing, {});
  std::set<std::string> processes;
  for (int round = 0; round < 5; ++round) {
    for (const char* mess :
         {"chdir('/'); umask(077); putenv('LEFT=1'); ini_set('precision', 3);",
          "fclose(STDOUT); fclose(STDERR); fclose(STDIN);", "$big = range(1, 1 << 20);", "exit(3);",
          "for ($i = 0; $i < 30; $i++) $files[] = fopen(__FILE__, 'r');",
          "function f() { f(); } f();"}) {
      target->run(hot(mess), tracing, {});
      processes.insert(target->run({"<?php echo readlink('/proc/self');"}, tracing, {}).output);
      const Outcome again = target->run(probe, tracing, {});
      ASSERT_EQ(again.output, first.output) << mess;
      ASSERT_EQ(again.jit.side_traces, first.jit.side_traces) << mess;
    }
  }
  EXPECT_LT(processes.size(), 30U) << "no process was rewound";
}

TEST_P(RealPhp, AFatalErrorThatNothingShowsIsKnownInEachRunOfAServer) {
  const auto target = open({.ini = {{"display_errors", "0"}, {"log_errors", "0"}}});
  for (int run = 0; run < 15; ++run)
    ASSERT_THAT(target->run({"<?php missing();"}, {}, {}).fatal_errors, HasSubstr("missing()"))
        << run;
}

TEST_P(RealPhp, ACrashHasABacktrace) {
  const Outcome outcome =
      open()->run({"<?php while (true) usleep(1000);"}, {}, {.test_signal = SIGSEGV});
  EXPECT_EQ(outcome.signature, "SIGSEGV");
  EXPECT_THAT(outcome.backtrace, testing::Contains(testing::StartsWith("execute_ex (php")));
}

TEST_P(RealPhp, NoRunSeesWhatAnotherLeftBehind) {
  const Subject subject =
      hot("var_dump(file_exists('mine')); fopen('mine', 'w'); fopen(__FILE__, 'w');");
  EXPECT_EQ(judge(*open(), subject).verdict, Verdict::Agree);
}

}  // namespace
}  // namespace offtrace::harness
