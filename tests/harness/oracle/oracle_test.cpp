// The oracle's reasoning, against a target that does whatever a test says.
#include "harness/oracle/oracle.h"

#include <gtest/gtest.h>

#include "support/random.h"

namespace offtrace::harness {
namespace {

using Script = std::function<Outcome(Mode, const RunOptions&)>;

class TwoModes final : public TargetProfile {
  std::vector<Configuration> matrix(const Subject& /*subject*/) const override {
    return {{Mode::Optimizer}, {Mode::Tracing}};
  }
};

class ScriptedTarget final : public Target {
 public:
  explicit ScriptedTarget(Script script) : script_(std::move(script)) {}

  const TargetProfile& profile() const override { return profile_; }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<ScriptedTarget>(script_);
  }
  Outcome run(const Subject& /*subject*/, const Configuration& configuration,
              const RunOptions& options) override {
    return script_(configuration.mode, options);
  }

 private:
  TwoModes profile_;
  Script script_;
};

Judgement judge(Script script) {
  ScriptedTarget target(std::move(script));
  return Oracle(target, {.exhaustive = true}).judge({});
}

Judgement judge_when_tracing_gives(const Outcome& outcome) {
  return judge(
      [&](Mode mode, auto&) { return mode == Mode::Tracing ? outcome : Outcome{.output = "1"}; });
}

void expect_inconclusive(const Judgement& judgement, Reason reason) {
  EXPECT_EQ(judgement.verdict, Verdict::Inconclusive);
  EXPECT_EQ(name_of(judgement.reason), name_of(reason));
}

TEST(Oracle, AgreementSaysWhetherJitCodeRan) {
  EXPECT_FALSE(judge_when_tracing_gives({.output = "1"}).jit_ran());
  const Judgement judgement = judge_when_tracing_gives({.output = "1", .jit = {.ran = true}});
  EXPECT_EQ(judgement.verdict, Verdict::Agree);
  EXPECT_TRUE(judgement.jit_ran());
}

TEST(Oracle, NamesEachKindOfDifference) {
  const std::vector<std::pair<Outcome, Kind>> cases = {
      {{.output = "2"}, Kind::Output},
      {{.exit_code = 1, .output = "1"}, Kind::Output},
      {{.end = End::Unsupported, .output = "1"}, Kind::Output},
      {{.output = "1\nWarning: Oh in program.php on line 1\n"}, Kind::Diagnostic},
      {{.end = End::Crashed, .output = "1"}, Kind::Crash},
      {{.end = End::CheckFailed}, Kind::Check},
      {{.end = End::StepLimit}, Kind::Hang},
      {{.end = End::TimeLimit}, Kind::Hang},
  };
  for (const auto& [outcome, kind] : cases) {
    const Judgement judgement = judge_when_tracing_gives(outcome);
    ASSERT_TRUE(judgement.diverges());
    EXPECT_EQ(name_of(judgement.kind), name_of(kind));
    EXPECT_EQ(judgement.failing().configuration.mode, Mode::Tracing);
  }
}

TEST(Oracle, ReportsTheGravestDifference) {
  const Judgement judgement = judge([](Mode mode, auto&) {
    return Outcome{.end = mode == Mode::Tracing ? End::Crashed : End::Finished,
                   .output = std::string(name_of(mode))};
  });
  EXPECT_EQ(judgement.kind, Kind::Crash);
}

TEST(Oracle, AReferenceThatDoesNotFinishSettlesNothing) {
  for (const End end :
       {End::TimeLimit, End::StepLimit, End::MemoryLimit, End::OutputLimit, End::DepthLimit}) {
    expect_inconclusive(judge([=](Mode, auto&) { return Outcome{.end = end}; }),
                        Reason::LimitExceeded);
  }
  expect_inconclusive(judge([](Mode, auto&) { return Outcome{.end = End::Crashed}; }),
                      Reason::ReferenceCrashed);
}

TEST(Oracle, AModeThatDidNotStartIsNoAgreement) {
  expect_inconclusive(judge_when_tracing_gives({.end = End::Unavailable}), Reason::JitUnavailable);
}

TEST(Oracle, AWrongValueMayChangeFromRunToRun) {
  int address = 0;
  EXPECT_TRUE(judge([&](Mode mode, auto&) {
                return Outcome{.output = mode == Mode::Tracing ? std::to_string(++address) : "0"};
              }).diverges());
}

TEST(Oracle, ACoinFlipIsNeverAFinding) {
  support::Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    ASSERT_FALSE(judge([&](Mode, auto&) {
                   return Outcome{.output = random.percent(50) ? "heads" : "tails"};
                 }).diverges());
  }
}

TEST(Oracle, AnExcusedDifferenceHidesNoLaterMode) {
  int process = 100;
  ScriptedTarget target([&](Mode mode, auto&) {
    return Outcome{.output =
                       std::to_string(++process) + (mode == Mode::Tracing ? " 720" : " 3000")};
  });
  EXPECT_TRUE(Oracle(target, {}).judge({}).diverges());
}

TEST(Oracle, AGapInAnyRunIsNoAgreement) {
  expect_inconclusive(judge_when_tracing_gives({.output = "1", .gaps = {{Reason::OutOfSight}}}),
                      Reason::OutOfSight);
  expect_inconclusive(judge_when_tracing_gives({.end = End::NotStarted}), Reason::NoWork);
}

TEST(Oracle, AReferenceThatPhpStopsCleanlyExcusesNoCrash) {
  const auto judge_beside = [](const Outcome& tracing) {
    return judge([&](Mode mode, auto&) {
      return mode == Mode::Tracing ? tracing
                                   : Outcome{.end = End::MemoryLimit,
                                             .exit_code = 255,
                                             .fatal_errors = "Fatal error: Allowed memory size\n"};
    });
  };
  EXPECT_TRUE(judge_beside({.end = End::Crashed}).diverges());
  expect_inconclusive(judge_beside({.output = "it got further"}), Reason::LimitExceeded);
}

TEST(Oracle, AFindingMustShowInAFreshProcess) {
  expect_inconclusive(judge([](Mode mode, const RunOptions& options) {
                        const bool dies = mode == Mode::Tracing && !options.fresh_process;
                        return Outcome{.end = dies ? End::Crashed : End::Finished};
                      }),
                      Reason::NotRepeated);
}

TEST(Oracle, ARunThatDoesNotRepeatHidesNoOther) {
  int crashes_left = 1;
  const Judgement judgement = judge([&](Mode mode, auto&) {
    if (mode == Mode::Optimizer && crashes_left-- > 0) return Outcome{.end = End::Crashed};
    return Outcome{.output = mode == Mode::Tracing ? "wrong" : ""};
  });
  ASSERT_TRUE(judgement.diverges());
  EXPECT_EQ(judgement.kind, Kind::Output);
}

TEST(Oracle, NeedingALittleMoreMemoryIsNoHang) {
  expect_inconclusive(
      judge([](Mode mode, const RunOptions& options) {
        const std::uint64_t need = (mode == Mode::Tracing ? 130U : 120U) << 20;
        return Outcome{.end = need > options.limits.max_memory ? End::MemoryLimit : End::Finished};
      }),
      Reason::LimitExceeded);
}

}  // namespace
}  // namespace offtrace::harness
