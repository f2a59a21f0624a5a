// What the JIT makes of whole programs: the shapes of its traces, its settings and its checkers.
#include <gmock/gmock.h>

#include "engine/runtime/faults.h"
#include "harness/builtin/execute.h"
#include "harness/model/outcome.h"

namespace offtrace::harness::builtin {
namespace {

using runtime::Fault;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct Traced : Outcome {
  std::string dump;

  // The IR of the first loop, past its peeled iteration.
  std::string loop() const {
    const std::size_t start = dump.find(" Loop\n");
    return dump.substr(start, dump.find("LoopBack") - start);
  }
};

Traced trace(const std::string& code, const Ini& settings = {},
             std::vector<std::string> dumps = {"ir"}) {
  const std::string source = "<?php " + code;
  std::string dump;
  const Outcome result = execute({.source = source,
                                  .settings = settings,
                                  .checkers = true,
                                  .dumps = std::move(dumps),
                                  .on_dump = [&](std::string_view text) { dump += text; }});
  EXPECT_EQ(result.end, End::Finished) << result.message;
  EXPECT_EQ(result.output, execute({.source = source, .mode = Mode::Interpreter}).output);
  return {result, dump};
}

Outcome with_fault(Fault fault, std::string_view source, const Ini& settings, bool checkers) {
  runtime::FaultSet faults;
  faults.add(fault);
  return execute({.source = source, .settings = settings, .faults = faults, .checkers = checkers});
}

const std::string kDotProduct = R"(
    function dot(array $row, int $k) {
        $sum = 0.5;
        for ($i = 0; $i < 1000; $i++) { $sum += $row[$i & 3] * ($k * $k); }
        return $sum;
    }
    echo dot([1.5, 2.5, 3.5, 4.5], 3);)";

TEST(Tracing, KeepsNumbersAndPackedArraysOutOfHelpersAndMemory) {
  const Traced run = trace(kDotProduct);
  EXPECT_EQ(run.jit.trace_entries, 1U);
  EXPECT_THAT(run.loop(), ContainsRegex("(xmm|d)[0-9]+ +float +v[0-9]+ = Phi"));
  EXPECT_THAT(run.loop(), Not(ContainsRegex("Call|Query|Store")));
}

TEST(Tracing, HoistsInvariantsAndDropsChecksThatRangesRuleOut) {
  EXPECT_THAT(trace(kDotProduct).loop(), Not(HasSubstr("Checked")));
  EXPECT_THAT(trace(kDotProduct, {{"share", "0"}}).loop(), HasSubstr("MultiplyChecked"));
  EXPECT_THAT(trace(kDotProduct, {{"ranges", "0"}}).loop(), HasSubstr("AddChecked"));
  EXPECT_THAT(trace(kDotProduct, {{"fold", "0"}}).loop(), HasSubstr("Compare"));
  EXPECT_THAT(trace(kDotProduct, {{"peel", "0"}}).dump, Not(HasSubstr("Phi")));
}

// That is more slots than the stack would have for its depth alone.
TEST(Tracing, RunsAFunctionWithAHundredThousandVariables) {
  std::string start;
  std::string end;
  for (int index = 0; index < 100'000; ++index) {
    const std::string variable = "$v" + std::to_string(index);
    start += variable + " = $n;";
    end += "$n += " + variable + ";";
  }
  const std::string source =
      "<?php function f($n) {" + start +
      "for ($i = 0; $i < 300; $i++) { if ($i % 3) $v0 += $i; else $v99999 -= $v50000; }" + end +
      "return $n; } echo f(2);";
  const Outcome outcome = execute({.source = source, .checkers = true, .max_depth = 10});
  EXPECT_EQ(outcome.end, End::Finished) << outcome.message;
  EXPECT_EQ(outcome.output, "229802");
  EXPECT_GT(outcome.jit.side_traces, 0U);
}

TEST(Tracing, EveryAmountOfFuelGivesTheRightAnswer) {
  const std::uint64_t all = trace(kDotProduct).rewrites;
  ASSERT_GT(all, 5U);
  for (std::uint64_t fuel = 0; fuel <= all; ++fuel) {
    EXPECT_EQ(trace(kDotProduct, {{"fuel", std::to_string(fuel)}}).rewrites, fuel);
  }
}

TEST(Tracing, HotExitsGrowSideTracesThatStayInMachineCode) {
  const std::string code =
      "$n = 0; for ($i = 0; $i < 9000; $i++) { $n += $i % 3 ? 1 : $i; } echo $n;";
  const Traced run = trace(code);
  EXPECT_EQ(run.jit.side_traces, 2U);
  EXPECT_THAT(run.dump, HasSubstr("Inherited"));
  EXPECT_LT(run.jit.exits, 30U);
  EXPECT_GT(trace(code, {{"hot_side_exit", "0"}}).jit.exits, 2000U);
}

TEST(Tracing, AShortBranchThatOftenGoesEitherWayBecomesASelect) {
  const auto loop = [](int trips) {
    return "function f() { $n = 0; for ($i = 0; $i < " + std::to_string(trips) +
           "; $i++) { $n += $i % 3 ? 1 : $i; } return $n; } for ($k = 0; $k < 3; $k++) echo f();";
  };
  EXPECT_THAT(trace(loop(200)).dump, Not(HasSubstr("Select")));
  const Traced run = trace(loop(9000));
  EXPECT_THAT(run.dump, ContainsRegex("Select .* \\? .* : "));
  EXPECT_LT(run.jit.exits, 60U);
  EXPECT_THAT(trace(loop(9000), {{"select", "0"}}).dump, Not(HasSubstr("Select")));
  EXPECT_THAT(trace(loop(200), {{"hot_branch", "1"}}).loop(), HasSubstr("Select"));
}

TEST(Tracing, ALongerBranchThatIsOftenTakenGetsALoopOfItsOwn) {
  const auto loop = [](const std::string& condition) {
    return "$a = [0]; for ($i = 0; $i < 90000; $i++) { if (" + condition +
           ") $a[0] ^= $i; } echo $a[0];";
  };
  const Traced run = trace(loop("$i > 100"));
  EXPECT_EQ(run.jit.root_traces, 2U);
  EXPECT_THAT(run.dump.substr(run.dump.rfind(" Loop\n")), HasSubstr("StorePayload"));
  EXPECT_EQ(trace(loop("$i > 100"), {{"hot_branch", "0"}}).jit.root_traces, 1U);
  EXPECT_EQ(trace(loop("$i % 50 === 0")).jit.root_traces, 1U) << "it is too seldom taken";
  EXPECT_EQ(trace(loop("$i % 5 === 3")).jit.root_traces, 1U) << "it is never taken twice in a row";
}

TEST(Tracing, FindsLiteralKeysAndRunsOfIntsWithoutAHelper) {
  const Traced run = trace(R"(
      $table = [1 => ['low' => 1, 'high' => 2], ['low' => 3, 'high' => 4]];
      for ($i = 0, $sum = 0; $i < 200; $i++) $sum += $table[1 + ($i & 1)]['high'];
      echo $sum;)");
  EXPECT_THAT(run.loop(), Not(ContainsRegex("Call|Query")));
  EXPECT_EQ(run.jit.trace_entries, 1U);
}

TEST(Tracing, ACallbackReturnsWithinItsTrace) {
  const std::string code = "echo array_sum(array_map(fn($x) => $x + 1, range(1, 5000)));";
  EXPECT_THAT(trace(code).dump, HasSubstr("Link to native code"));
  EXPECT_THAT(trace(code, {{"returns", "0"}}).dump, Not(HasSubstr("Link to native code")));
}

TEST(Tracing, LendsArgumentsToABuiltin) {
  const std::string code =
      "function text() { return 'bc'; } $w = 'a' . text(); $n = 0;"
      "for ($i = 0; $i < 200; $i++) $n += strpos($w, 'c', $i & 1); echo $n;";
  EXPECT_THAT(trace(code).loop(), HasSubstr("call_with_lent"));
  EXPECT_THAT(trace(code).loop(), Not(HasSubstr("Retain")));
  EXPECT_THAT(trace(code, {{"lend", "0"}}).loop(), HasSubstr("call_purely"));
}

TEST(Tracing, ObjectsAndClosuresNeedNoInterpreter) {
  const Traced run = trace(R"(
      class Bare { public $n = 0; function copy(): static { return clone $this; } }
      function run(callable $work) { return $work(); }
      for ($i = 0, $sum = 0; $i < 200; $i++) {
        $row = ['made' => (new Bare())->copy()];
        $sum += run(fn() => $row['made']->n + $i);
      }
      echo $sum;)");
  EXPECT_THAT(run.loop(), Not(HasSubstr("execute")));
  EXPECT_EQ(run.jit.aborted_traces, 0U);
}

TEST(Tracing, AnExitRebuildsInlinedFrames) {
  const Traced run = trace(R"(
      function inner($x) { return $x === 150 ? 0.5 : $x; }
      function outer($x) { return $x * 2 + inner($x); }
      $sum = 0;
      for ($i = 0; $i < 200; $i++) { $sum += outer($i); }
      echo $sum;)");
  EXPECT_THAT(run.dump, ContainsRegex(R"(\{main\}:.*\| line 3 of outer:.*\| line 2 of inner:)"));
}

TEST(Tracing, RecursionAndNestedLoopsRunInLinkedTraces) {
  const Traced recursion =
      trace("function f($n) { return $n < 2 ? $n : f($n - 1) + f($n - 2); } echo f(22);");
  EXPECT_THAT(recursion.dump, HasSubstr("Link to the Enter"));
  EXPECT_THAT(recursion.dump, HasSubstr("Link to the Return"));
  EXPECT_LT(recursion.jit.exits, 500U);
  EXPECT_LT(
      trace("$n = 0; for ($i = 0; $i < 2000; $i++) for ($j = 0; $j < 9; $j++) $n ^= $j; echo $n;")
          .jit.exits,
      200U);
}

TEST(Tracing, GivesUpOnCodeThatKeepsFailingToCompile) {
  const Traced run = trace(
      "function g($e) { throw $e; } $e = new Error();"
      "for ($i = 0; $i < 900; $i++) { try { g($e); } catch (Error) {} }",
      {{"hot_func", "1"}, {"hot_loop", "0"}});
  EXPECT_GT(run.jit.aborted_traces, 0U);
  EXPECT_LT(run.jit.aborted_traces, 10U);
}

TEST(Tracing, StressSettingsChangeTheCodeAndNotTheAnswer) {
  const std::string code = R"(
      function f($a, $b, $c, $d, $e) {
          for ($i = 0; $i < 300; $i++) { $t = $a; $a = $b; $b = $c; $c = $d; $d = $e; $e = ($t + $i) % 1001; }
          return "$a $b $c $d $e";
      }
      echo f(1, 2, 3, 4, 5);)";
  const Traced plain = trace(code);
  EXPECT_THAT(plain.dump, Not(HasSubstr("spill")));
  EXPECT_THAT(trace(code, {{"registers", "3"}}).dump, HasSubstr("spill"));
  EXPECT_NE(trace(code, {{"shuffle_registers", "5"}}).loop(), plain.loop());
  EXPECT_GT(trace(code, {{"force_exit", "7"}}).jit.exits, plain.jit.exits + 5);
}

TEST(Tracing, DumpsEachStage) {
  const Traced run = trace(kDotProduct, {}, {"bytecode", "intervals", "asm", "exits"});
  for (const char* part : {"LoopHeader", "live intervals", "left by trace 1, exit"}) {
    EXPECT_THAT(run.dump, HasSubstr(part));
  }
  EXPECT_THAT(run.dump, ContainsRegex("mulsd xmm|fmul d"));
}

TEST(Tracing, AnEndlessLoopInMachineCodeMeetsTheStepLimit) {
  const Outcome result = execute({.source = "<?php while (true) {}", .max_steps = 100'000});
  EXPECT_EQ(result.end, End::StepLimit);
  EXPECT_EQ(result.jit.trace_entries, 1U);
}

TEST(Lockstep, NamesTheFirstWrongValueEvenIfTheOutputHidesIt) {
  const std::string source = R"(<?php
      function f() {
          for ($i = 0; $i < 100; $i++) { $low = ($i - 200) % 8; }
          return $low < 8;
      }
      var_dump(f());)";
  EXPECT_EQ(with_fault(Fault::RemainderMask, source, {}, false).output, "bool(true)\n");
  const Outcome checked = with_fault(Fault::RemainderMask, source, {}, true);
  EXPECT_EQ(checked.end, End::CheckFailed);
  EXPECT_THAT(
      checked.message,
      ContainsRegex(R"(^trace 1, exit [0-9]+, line 4: \$low is 3, the interpreter has -5$)"));

  EXPECT_EQ(signature_of_check(checked.message), "an exit restores a wrong value");

  const Outcome asked = with_fault(Fault::RemainderMask, source, {{"lockstep", "1"}}, false);
  EXPECT_EQ(asked.end, End::Finished);
  EXPECT_EQ(asked.first_wrong_exit, checked.message);
}

TEST(Lockstep, NoticesAWrongPath) {
  const Outcome result = with_fault(Fault::RemainderMask, R"(<?php
      for ($i = 100; $i > -100; $i--) { if ($i % 8 < 0) { break; } })",
                                    {}, true);
  EXPECT_THAT(result.message, HasSubstr("the interpreter has gone another way"));
  EXPECT_EQ(signature_of_check(result.message), "the interpreter never reaches an exit");
}

TEST(Lockstep, FollowsTracesIntoCallbacks) {
  const Traced run = trace(R"(
      function twice($x) { return array_map(function ($n) { for ($k = 0; $k < 3; $k++) { $n += $k; } return $n; }, [$x, $x]); }
      for ($i = 0; $i < 300; $i++) { echo twice($i)[1]; })");
  EXPECT_GT(run.jit.exits, 300U);
}

}  // namespace
}  // namespace offtrace::harness::builtin
