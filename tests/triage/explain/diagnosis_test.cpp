// The parts of triage: rewrites, bisection, signatures and reports.
#include <gmock/gmock.h>

#include "engine/syntax/parser.h"
#include "tests/common/pretend_target.h"
#include "tests/reducers/predicates.h"
#include "triage/experiments/variations.h"
#include "triage/explain/priority.h"
#include "triage/explain/regression_test.h"
#include "triage/explain/suspects.h"

namespace offtrace::triage {
namespace {

using reducers::php;
using support::contains;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using tests::kCrash;
using tests::kRight;
using tests::kWrong;
using tests::PretendTarget;

// The programs that the rewrites of one kind make of `code`.
std::vector<std::string> rewritten(const std::string& code, const std::string& removes) {
  const Node tree = syntax::parse(php(code));
  const Outline outline(tree);
  std::vector<std::string> programs;
  for (const Variation& variation : rewrites_of(outline)) {
    Rewrite rewrite;
    variation.edit(rewrite);
    if (variation.removes == removes) programs.push_back(syntax::print(rewrite.apply(tree)));
  }
  return programs;
}

TEST(Rewrites, EachTakesOneThingAway) {
  EXPECT_THAT(rewritten("if (0 < ($a & 1)) {} if ($a - $b) {}", "a test against zero"),
              ElementsAre(HasSubstr("1 < ($a & 1) + 1"), HasSubstr("$a - $b + 1 != 1")));
  EXPECT_THAT(rewritten("f($a ^ $b, $a ^ $b);", "a repeated expression"),
              ElementsAre(HasSubstr("f($kept = $a ^ $b, $kept)")));
  EXPECT_THAT(rewritten("$a |= $a | $b;", "a repeated operand"),
              ElementsAre(HasSubstr("$a |= current([$a]) | $b")));
  EXPECT_THAT(rewritten("$c = 0; while ($a) { $b = 1; $b = 2; $c = 3; }", "an overwritten store"),
              testing::SizeIs(2));
  EXPECT_THAT(
      rewritten("while ($a) { $a *= -2; }", "a constant in multiplication"),
      ElementsAre(HasSubstr("$kept = (int) current([-2]);\nwhile ($a) {\n    $a *= $kept;")));
}

TEST(Bisection, FindsTheBoundaryWhereverItIs) {
  for (const std::uint32_t boundary : {1U, 2U, 3U, 64U, 77U, 100U}) {
    EXPECT_EQ(harness::first_wrong(100, [&](std::uint32_t at) { return at >= boundary; }),
              boundary);
  }
  EXPECT_EQ(harness::first_wrong(100, [](std::uint32_t) { return true; }), std::nullopt);
  EXPECT_EQ(harness::first_wrong(100, [](std::uint32_t) { return false; }), std::nullopt);
}

Bug bug_in(harness::Target& target, const std::string& code) {
  const harness::Subject subject = {php(code)};
  Bug bug = {.reduction = {.judgement = harness::Oracle(target, {}).judge(subject)}};
  const harness::Judgement& judgement = bug.reduction.judgement;
  EXPECT_TRUE(judgement.diverges()) << code;
  bug.reduction.best = {subject, judgement.failing().configuration};
  bug.diagnosis = diagnose(target, bug.reduction.best, judgement);
  bug.note_target(target.profile());
  return bug;
}

int setting(const harness::Configuration& configuration, const std::string& name, int otherwise) {
  return configuration.ini.contains(name) ? std::stoi(configuration.ini.at(name)) : otherwise;
}

TEST(Diagnosis, NamesThePassTheTraceAndTheRewrite) {
  PretendTarget target([](std::string_view, const harness::Configuration& with) {
    const bool wrong = with.mode == harness::Mode::Tracing && setting(with, "share", 1) == 1 &&
                       setting(with, "fuel", 99) >= 13 && setting(with, "max_traces", 9) >= 2;
    return wrong ? kWrong : kRight;
  });
  const Bug bug = bug_in(target, "echo 1;");
  const harness::Bisection& bisection = bug.diagnosis.bisection;
  EXPECT_EQ(bisection.component, "tracing JIT");
  EXPECT_THAT(bisection.passes, ElementsAre("share"));
  EXPECT_EQ(bisection.first_bad_trace, 2U);
  EXPECT_EQ(bisection.first_bad_rewrite, 13U);
  EXPECT_THAT(what_matters(bug), Contains("`fuel`: right at 12; still wrong at 13."));
}

TEST(Title, NamesTheOperationAndWhatItNeedsAroundItAndNotTheCallThatLeadsThere) {
  PretendTarget target([](std::string_view source, const harness::Configuration& with) {
    return with.mode == harness::Mode::Tracing && contains(source, "%") ? kWrong : kRight;
  });
  const Bug bug = bug_in(target,
                         "function f($a, $b, $c) { foreach ($a as $d) { return $d % $b; } }"
                         "for ($i = 0; $i < 9; $i++) { $e = f([5, 6, 7], 3, 4); } echo $e;");
  EXPECT_THAT(title_of(bug), HasSubstr("`$d % $b` with a foreach goes wrong"));
}

TEST(Report, SaysOnceWhatHoldsForLikeExpressionsOnALine) {
  Bug bug;
  bug.diagnosis.experiments = {{"`0` on line 2", "as `1`", harness::Result::Wrong},
                               {"`0` on line 2", "as `3`", harness::Result::Wrong},
                               {"`0` on line 2", "as `1`", harness::Result::Wrong}};
  EXPECT_THAT(what_matters(bug), ElementsAre("`0` on line 2: still wrong as `1`, as `3`."));
}

TEST(Diagnosis, TellsCausesApartByTheirFlipsAndNotByTheirLooks) {
  PretendTarget target([](std::string_view source, const harness::Configuration& with) {
    const bool wrong = contains(source, "=== 0") || contains(source, "$a | ($a");
    return wrong && with.mode == harness::Mode::Tracing ? kWrong : kRight;
  });
  const auto signature = [&](const char* code) { return bug_in(target, code).diagnosis.signature; };
  const std::vector<Signature> earlier = {signature("$a = 2; echo ($a | ($a | 1)) === 3;"),
                                          signature("$a = 2; echo ($a | (3 | 1)) === 0;")};
  EXPECT_LT(likeness(earlier[0], earlier[1]), 1);
  const Signature later = signature("function f($n) { return $n % 2 === 0; } echo f(4);");
  EXPECT_LT(likeness(earlier[0], later), 1);
  EXPECT_GE(likeness(earlier[1], later), 1);
}

TEST(Diagnosis, KnowsACrashByItsFramesAlone) {
  PretendTarget target([](std::string_view, const harness::Configuration& with) {
    return with.mode == harness::Mode::Tracing ? kCrash : kRight;
  });
  Bug crash = bug_in(target, "echo 1.5 * 2;");
  EXPECT_GE(likeness(crash.diagnosis.signature,
                     bug_in(target, "try { echo 1; } finally {}").diagnosis.signature),
            1);
  crash.target.family = harness::Family::php();
  EXPECT_THAT(report_markdown(crash), HasSubstr("php-src/security/policy"));
}

TEST(Report, KeepsOnlyTheChangesToTheProgramThatSayTheMost) {
  Bug bug;
  bug.diagnosis.experiments = {{"a setting", "at 0", harness::Result::Wrong},
                               {"in vain", "so", harness::Result::Wrong, {}, 9}};
  for (int weight = 1; weight <= 5; ++weight)
    bug.diagnosis.experiments.push_back(
        {std::to_string(weight), "so", harness::Result::Right, {}, weight});
  EXPECT_THAT(what_matters(bug), ElementsAre("a setting: still wrong at 0.", "3: right so.",
                                             "4: right so.", "5: right so."));
}

TEST(Report, ShowsStandardErrorIfThatIsAllThatDiffers) {
  harness::Judgement divergence = {.runs = {{.outcome = {.output = "same", .errors = "right"}},
                                            {.outcome = {.output = "same", .errors = "wrong"}}},
                                   .failing_index = 1,
                                   .differences = {{}}};
  Bug bug = {.reduction = {.judgement = divergence}, .diagnosis = {.signature = {"title"}}};
  EXPECT_THAT(report_markdown(bug), HasSubstr("this on standard error:\n\n```\nwrong\n"));
  bug.reduction.judgement.runs[1].outcome.end = harness::End::CheckFailed;
  EXPECT_THAT(report_markdown(bug),
              testing::AllOf(HasSubstr("wrong"), testing::Not(HasSubstr("same"))));
}

TEST(Suspects, IncludeThePlaceOfAnAssertionOrOfACrash) {
  const auto where = [](const harness::Outcome& outcome) {
    const std::optional<Suspect> suspect = suspect_by_ending(outcome);
    return suspect ? suspect->where() : "none";
  };
  EXPECT_EQ(where({.signature = "assertion `f(a) in b' failed in ir_emit (ir_x86.dasc:12): more"}),
            "ir_emit (ir_x86.dasc:12)");
  EXPECT_EQ(where({.signature = "AddressSanitizer SEGV in inner--outer"}), "inner");
  EXPECT_EQ(where({.signature = "SIGSEGV", .backtrace = {"inner (php+0x12)"}}), "inner (php+0x12)");
  EXPECT_EQ(where({.signature = "SIGABRT", .backtrace = {"kill (libc.so.6+0x1)", "f (php+0x2)"}}),
            "f (php+0x2)");
  EXPECT_EQ(where({.signature = "SIGSEGV", .backtrace = {"generated code (f())"}}), "none");
}

TEST(Priority, IsLowForTheClassesThatPhpSrcKnows) {
  const auto why = [](const std::string& code, harness::Ini ini = {}) {
    return why_low_priority({{php(code)}, {harness::Mode::Tracing, std::move(ini)}},
                            {.runs = {{}, {}}, .failing_index = 1});
  };
  EXPECT_THAT(why("set_error_handler(function () use (&$a) { $a = 1; });"), HasSubstr("handler"));
  EXPECT_THAT(why("class A { function __destruct() { unset($GLOBALS['a']); } }"),
              HasSubstr("destructor"));
  EXPECT_THAT(why("echo 1;", {{"opcache.jit", "1001"}}), HasSubstr("settings"));
  EXPECT_EQ(why("set_error_handler(function () { throw new Error(); }); $a = 1;",
                {{"opcache.jit", "1235"}}),
            "");
}

TEST(Reports, KeepHostileOutputAsText) {
  PretendTarget target([](std::string_view, const harness::Configuration& with) {
    return with.mode == harness::Mode::Tracing ? kWrong : kRight;
  });
  const Bug bug = bug_in(target, R"($a = "```\n</script>\e[2J\xFF\n--EXPECT--\n"; echo $a;)");
  const std::string report = report_markdown(bug);
  EXPECT_THAT(report, HasSubstr("\n````\n```\n</script>\\x1B[2J\\xFF\n--EXPECT--\nwrong\n````\n"));
  EXPECT_EQ(report, support::printable(report));
  for (const std::string& line : what_matters(bug)) EXPECT_FALSE(contains(line, "``")) << line;
  EXPECT_THAT(regression_test(bug), HasSubstr("--EXPECTF--"));
}

}  // namespace
}  // namespace offtrace::triage
