// The built-in engine as a target: its worker's life and death, its limits and its matrix.
#include "harness/builtin/builtin_target.h"

#include <gmock/gmock.h>

#include <csignal>

#include "harness/oracle/oracle.h"
#include "tests/common/programs.h"

namespace offtrace::harness::builtin {
namespace {

using support::Seconds;
using testing::HasSubstr;

const Subject kHot{std::string(tests::kHotLoop)};
const Subject kEndless{"<?php while (true) {}"};

TEST(BuiltinTarget, AnswersManyRunsWithAnyBytes) {
  const auto target = open();
  for (int count = 0; count < 300; ++count) {
    const Outcome outcome = target->run(
        {"<?php echo str_repeat(\"\\0\\xff\", " + std::to_string(count * count) + "); exit(7);"},
        {}, {});
    ASSERT_EQ(outcome.output.size(), 2 * count * count);
    ASSERT_EQ(outcome.exit_code, 7);
  }
}

TEST(BuiltinTarget, PassesOnTheCountersOfTheJit) {
  const JitActivity jit =
      open()->run({"<?php for ($i = 0; $i < 100; $i++);"}, {Mode::Tracing}, {}).jit;
  EXPECT_EQ(jit.root_traces, 1U);
  EXPECT_EQ(jit.aborted_traces, 0U);
  EXPECT_EQ(jit.trace_entries, 1U);
  EXPECT_EQ(jit.exits, 1U);
}

TEST(BuiltinTarget, AWorkersDeathIsAnOutcomeAndTheNextRunGoesOn) {
  const auto target = open();
  const Limits by_the_clock{.timeout = Seconds(1), .max_steps = INT64_MAX};
  const Outcome crashed =
      target->run(kEndless, {Mode::Tracing}, {.limits = by_the_clock, .test_signal = SIGILL});
  EXPECT_EQ(crashed.end, End::Crashed);
  EXPECT_EQ(target->run(kHot, {}, {}).output, "45250\n");
  EXPECT_EQ(target->run(kEndless, {}, {.limits = by_the_clock}).end, End::TimeLimit);
  EXPECT_EQ(target->run(kHot, {}, {}).output, "45250\n");
}

TEST(BuiltinTarget, CyclesAreFreedAndWhatIsReachableStays) {
  const Subject cycles{R"(<?php
    $kept = [];
    for ($i = 0; $i < 100000; $i++) {
      $node = new stdClass();
      $node->self = $node;
      $node->list = [$i, &$node->list];
      if ($i % 25000 == 0) $kept[] = $node;
    }
    foreach ($kept as $node) echo $node->self->list[1][0], ' ';)"};
  for (const Mode mode : {Mode::Interpreter, Mode::Tracing}) {
    const Outcome outcome =
        open()->run(cycles, {mode}, {.limits = {.timeout = Seconds(60), .max_memory = 16U << 20}});
    EXPECT_EQ(outcome.end, End::Finished) << outcome.message;
    EXPECT_EQ(outcome.output, "0 25000 50000 75000 ");
  }
}

TEST(BuiltinTarget, ANumberThatPhpsCollectorMayHaveChangedIsRefusedAtTheEnd) {
  const std::string crowd =
      "<?php for ($i = 0; $i < 20000; $i++) $rows[] = [$i]; $a = new stdClass(); ";
  const std::string show = "unset($a); echo spl_object_id(new stdClass());";
  EXPECT_EQ(open()->run({crowd + show}, {}, {}).output, "1");
  EXPECT_EQ(open()->run({crowd + "$a->a = $a; " + show}, {}, {}).end, End::Unsupported);
}

TEST(BuiltinTarget, PrintsTheFatalErrorsThatTheParserFinds) {
  const std::pair<const char*, const char*> cases[] = {
      {"[list($a)] = [];", "Cannot mix [] and list()"},
      {"[array($a)] = [];", "Cannot assign to array(), use [] instead"},
      {"[[array($a)]] = [];", "Cannot assign to array(), use [] instead"},
      {"[['k' => (array($a))]] = [];", "Cannot assign to array(), use [] instead"},
      {"list((array($a))) = [];", "Cannot assign to array(), use [] instead"},
      {"foreach ([] as [array($a)]);", "Cannot assign to array(), use [] instead"},
      {"[array($a), list($b)] = [];", "Cannot assign to array(), use [] instead"},
      {"list(list([$a])) = [];", "Cannot mix [] and list()"},
      {"foreach ([] as [[list($a)]]);", "Cannot mix [] and list()"},
      {"$a = [[list($b)]];", "Cannot use list() as standalone expression"},
      {"[list($a)]; [list($b)] = [];", "Cannot use list() as standalone expression"},
      {"1 ? 2 : 3 ?: 4;",
       "Unparenthesized `a ? b : c ?: d` is not supported. Use either `(a ? b : c) ?: d` or `a ? b "
       ": (c ?: d)`"},
      {"class A { public public $a; }", "Multiple access type modifiers are not allowed"}};
  for (const auto& [code, message] : cases) {
    EXPECT_THAT(open()->run({std::string("<?php ") + code}, {}, {}).output,
                testing::StartsWith(std::string("\nFatal error: ") + message + " in "));
  }
}

TEST(BuiltinTarget, EveryLimitOfTheReferenceIsInconclusive) {
  const auto target = open();
  const Limits limits{
      .timeout = Seconds(60), .max_memory = 8U << 20, .max_output = 1000, .max_depth = 100};
  const std::vector<std::pair<std::string, End>> programs = {
      {"while (true) {}", End::StepLimit},
      {"for ($s = 'x'; ; ) $s .= $s;", End::MemoryLimit},
      {"while (true) echo 'x';", End::OutputLimit},
      {"function f() { f(); } f();", End::DepthLimit}};
  for (const auto& [source, end] : programs) {
    const Judgement judgement = Oracle(*target, {.limits = limits}).judge({"<?php " + source});
    EXPECT_EQ(name_of(judgement.reference().end), name_of(end));
    EXPECT_EQ(judgement.verdict, Verdict::Inconclusive);
    EXPECT_EQ(judgement.reason, Reason::LimitExceeded);
  }
}

TEST(BuiltinTarget, TheUsersSettingsWinOverTheMatrix) {
  EXPECT_EQ(open()->profile().matrix({}).size(), 4);
  const auto target = open({.ini = {{"hot_loop", "9"}}});
  const Subject subject("", {{"hot_loop", "5"}, {"hot_func", "6"}, {"opcache.jit", "tracing"}});
  for (const Configuration& configuration : target->profile().matrix(subject)) {
    EXPECT_EQ(configuration.ini.at("hot_loop"), "9");
    EXPECT_EQ(configuration.ini.at("hot_func"), "6");
    EXPECT_FALSE(configuration.ini.contains("opcache.jit"));
  }
}

TEST(BuiltinTarget, RefusesASettingOfPhpsThatWouldChangeTheAnswer) {
  const auto target = open();
  EXPECT_EQ(target->run({"<?php echo 1;", {{"precision", "14"}}}, {}, {}).end, End::Finished);
  EXPECT_THAT(target->run({"<?php echo 1;", {{"precision", "3"}}}, {}, {}).message,
              HasSubstr("precision=3"));
}

TEST(BuiltinTarget, RefusesASubjectThatIsMoreThanAScript) {
  Subject with_argument("<?php echo 1;");
  with_argument.arguments = {"a"};
  EXPECT_EQ(open()->run(with_argument, {}, {}).end, End::Unsupported);
}

}  // namespace
}  // namespace offtrace::harness::builtin
