// The ends of a run, its limits, the hook for the JIT, and the check of reference counts.
#include <gmock/gmock.h>

#include "tests/engine/interp/script.h"

namespace offtrace::interp {
namespace {

using Reason = runtime::Stop::Reason;

class Hook final : public HotCodeHook {
 public:
  using Action = std::function<void(Machine&, const Instruction&)>;
  explicit Hook(Action action) : action_(std::move(action)) {}

  Value on_hot(Machine& machine, const Instruction& header) override {
    if (header.opcode == Opcode::LoopHeader) action_(machine, header);
    return {};
  }

 private:
  Action action_;
};

Value& first_variable(Machine& machine) {
  return machine.cursor.frame[bytecode::kHeaderSlots];
}

runtime::Stop stop_of(const Ran& ran) {
  return ran.stop.value_or(runtime::Stop{Reason::Exit, "the run finished"});
}

TEST(Machine, ExitsAsPhpDoes) {
  EXPECT_EQ(run_script("echo 1;").exit_code, 0);
  EXPECT_EQ(run_script("exit(259);").exit_code, 3);
  EXPECT_EQ(run_script("try { exit('bye'); } finally { echo 'never'; }").output, "bye");
  EXPECT_EQ(run_script("throw new Error;").exit_code, 255);
  EXPECT_EQ(run_script("set_exception_handler(fn() => 1); throw new Error;").exit_code, 0);
}

TEST(Machine, FindsTheHandlerAroundFinishedAndUnstartedTries) {
  const char* const code = R"(
      function fail($at, $here) { if ($at == $here) throw new Error($here); }
      for ($at = 1; $at <= 6; $at++) {
        try {
          fail($at, 1);
          try { fail($at, 2); } catch (Error) { echo 'a'; }
          fail($at, 3);
          try { try {} finally { @fail($at, 4); } fail($at, 5); } catch (Error) { echo 'b'; }
          fail($at, 6);
        } catch (Error) { echo 'c'; }
      })";
  EXPECT_EQ(run_script(code).output, "cacbbc");
}

TEST(Machine, StopsAtEachLimitWhereNoCatchCanSeeIt) {
  const std::pair<const char*, Reason> cases[] = {
      {"while (true);", Reason::StepLimit},
      {"a: goto a;", Reason::StepLimit},
      {"for ($s = 'ab';;) $s .= $s;", Reason::MemoryLimit},
      {"str_repeat('a', PHP_INT_MAX >> 2);", Reason::MemoryLimit},
      {"while (true) echo 'text';", Reason::OutputLimit},
      {"function f() { f(); } f();", Reason::DepthLimit},
      {"function f() { array_map('f', [1]); } f();", Reason::DepthLimit},
  };
  for (const auto& [code, reason] : cases) {
    for (const bool checkers : {false, true}) {
      const Ran ran = run_script(fmt::format("try {{ {} }} catch (Throwable $e) {{}}", code),
                                 nullptr, checkers);
      EXPECT_EQ(stop_of(ran).reason, reason) << code;
    }
  }
}

TEST(Machine, CallsTheHookWhenACountdownRunsOut) {
  std::vector<std::int64_t> seen;
  Hook hook([&](Machine& machine, const Instruction& header) {
    seen.push_back(first_variable(machine).as_int());
    header.countdown = 4;
  });
  run_script("for ($i = 0; $i < 10; $i++);", &hook);
  EXPECT_THAT(seen, testing::ElementsAre(0, 4, 8));
}

TEST(Machine, GoesOnFromWhereSingleStepsLeftIt) {
  const std::string code = R"(
    function twice(int $n) { return 2 * $n; }
    for ($i = 0, $all = ''; $i < 20; $i++) $all .= $i % 3 == 0 ? twice($i) : "-";
    echo $all;)";
  for (int steps = 1; steps < 30; ++steps) {
    Hook hook([&](Machine& machine, const Instruction& header) {
      for (int step = 0; step < steps; ++step) machine.step();
      header.countdown = INT32_MAX;
    });
    EXPECT_EQ(run_script(code, &hook).output, "0--6--12--18--24--30--36-") << steps;
  }
}

// Runs a program whose first variable is `value`, and damages that on the way.
Ran run_with_damage(const std::string& value, const std::function<void(Value&)>& damage,
                    const std::string& rest = "", bool checkers = true) {
  Hook hook([&](Machine& machine, const Instruction&) { damage(first_variable(machine)); });
  return run_script(fmt::format("$a = {}; $b = $a; while (false); {}", value, rest), &hook,
                    checkers);
}

void add_count(Value& value) {
  ++value.as_counted()->count;
}

TEST(CountCheck, FiresOnACountTooMany) {
  const runtime::Stop stop = stop_of(run_with_damage("new stdClass", add_count));
  EXPECT_EQ(stop.reason, Reason::CheckFailed);
  EXPECT_EQ(stop.message, "reference counts: object #1 has a count of 3, but 2 holders");
}

TEST(CountCheck, FiresOnACountTooFew) {
  const Ran ran = run_with_damage("range(1, 3)", [](Value& value) { --value.as_counted()->count; });
  EXPECT_EQ(stop_of(ran).message,
            "reference counts: an array of size 3 has a count of 1, but 2 holders");
}

TEST(CountCheck, FiresOnAValueThatNothingHolds) {
  const Ran ran = run_with_damage("str_repeat('ab', 4)", add_count, "unset($a, $b);");
  EXPECT_THAT(stop_of(ran).message, testing::HasSubstr("have no holder"));
}

TEST(CountCheck, RunsAfterAnUncaughtExceptionToo) {
  const Ran ran = run_with_damage("new stdClass", add_count, "throw new Error;");
  EXPECT_EQ(stop_of(ran).reason, Reason::CheckFailed);
}

TEST(CountCheck, IsOffWithTheCheckers) {
  EXPECT_FALSE(run_with_damage("new stdClass", add_count, "", /*checkers=*/false).stop);
}

TEST(CountCheck, AcceptsCyclesThatTheProgramDropped) {
  const Ran ran = run_script(R"(
    $o = new stdClass; $o->all = [$o, "a$argument"]; $a = [1]; $a[] = &$a;
    $f = function () use (&$f) {}; unset($o, $a, $f);)");
  EXPECT_EQ(stop_of(ran).message, "the run finished");
}

}  // namespace
}  // namespace offtrace::interp
