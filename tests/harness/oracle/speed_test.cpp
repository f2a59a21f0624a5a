#include "harness/oracle/speed.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/random.h"

namespace offtrace::harness {
namespace {

TEST(Speed, ItsIntervalHoldsTheTrueShareNineteenTimesInTwenty) {
  support::Random random(1);
  const auto disturbed = [&](double time) {
    int sum = 0;
    for (int count = 0; count < 12; ++count) sum += random.between(-100, 100);
    return time * std::exp(sum / 4000.0);
  };
  int inside = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Speed speed = compare_times({{Mode::Optimizer, {disturbed(2), disturbed(2)}},
                                       {Mode::Tracing, {disturbed(1.5), disturbed(1.5)}},
                                       {Mode::Function, {disturbed(3), disturbed(3)}}})
                            .at(Mode::Tracing);
    inside += std::abs(speed.share - 0.75) <= speed.uncertainty.value_or(0) ? 1 : 0;
  }
  EXPECT_NEAR(inside, 1900, 30);
}

TEST(Speed, ClaimsNoCertaintyFromSingleRunsAndNoShareWithoutOpcacheAlone) {
  const Speed single =
      compare_times({{Mode::Optimizer, {2}}, {Mode::Tracing, {1}}}).at(Mode::Tracing);
  EXPECT_DOUBLE_EQ(single.share, 0.5);
  EXPECT_FALSE(single.uncertainty);
  EXPECT_TRUE(compare_times({{Mode::Tracing, {1, 2}}}).empty());
}

// Its tracing JIT is right the first time, and then crashes.
class Wearing final : public Target, private TargetProfile {
 public:
  const TargetProfile& profile() const override { return *this; }
  std::unique_ptr<Target> clone() const override { return std::make_unique<Wearing>(); }
  Outcome run(const Subject& /*subject*/, const Configuration& row,
              const RunOptions& /*options*/) override {
    return {.end = row.mode == Mode::Tracing && runs_++ > 0 ? End::Crashed : End::Finished,
            .processor_time = support::Seconds(1)};
  }

 private:
  int runs_ = 0;
};

TEST(Speed, ACrashInARunThatIsOnlyTimedCounts) {
  Wearing target;
  Oracle oracle(target, {});
  const std::vector<Configuration> rows = {{Mode::Optimizer}, {Mode::Tracing}};
  Judgement judgement = oracle.judge({}, rows);
  ASSERT_EQ(judgement.verdict, Verdict::Agree);
  measure_speeds(oracle, {}, judgement, /*repeats=*/true);
  EXPECT_EQ(judgement.symptom(), (Symptom{Kind::Crash, Mode::Tracing}));
}

}  // namespace
}  // namespace offtrace::harness
