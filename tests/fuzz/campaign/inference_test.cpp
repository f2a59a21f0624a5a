#include "fuzz/campaign/inference.h"

#include <gmock/gmock.h>

#include "engine/syntax/parser.h"
#include "harness/oracle/oracle.h"
#include "harness/php/php_target.h"
#include "tests/common/real_php.h"

namespace offtrace::fuzz {
namespace {

// The real interpreter, with a compiler that believes the same of every value.
class Believer final : public harness::Target {
 public:
  Believer(harness::Target& php, harness::Belief belief) : php_(php), belief_(std::move(belief)) {}

  const harness::TargetProfile& profile() const override { return php_.profile(); }
  std::unique_ptr<Target> clone() const override { return php_.clone(); }
  harness::Outcome run(const harness::Subject& subject, const harness::Configuration& configuration,
                       const harness::RunOptions& options) override {
    return php_.run(subject, configuration, options);
  }
  std::optional<harness::Beliefs> beliefs_about(const harness::Subject& subject,
                                                const harness::Limits& limits) override {
    harness::Beliefs beliefs = php_.beliefs_about(subject, limits).value();
    for (auto& [name, belief] : beliefs) belief = belief_;
    return beliefs;
  }

 private:
  harness::Target& php_;
  harness::Belief belief_;
};

class Inference : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(tests::php_85());
    php_ = harness::php::open({.path = tests::php_85()});
  }

  // A seed may spare the place that matters.
  static std::optional<harness::Subject> exposed(harness::Target& target, const std::string& code) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      Probing probing = probe_inferences(target, syntax::parse("<?php " + code), seed, {});
      EXPECT_EQ(probing.checked.exit_code, 0) << probing.checked.output;
      if (probing.exposed) return std::move(probing.exposed);
    }
    return std::nullopt;
  }

  std::unique_ptr<harness::Target> php_;
};

TEST_F(Inference, ATestOfTheFirstBeliedValueIsPrinted) {
  for (const auto& [belief, value, test] :
       std::vector<std::tuple<harness::Belief, std::string, std::string>>{
           {{.types = {"int"}}, "1.5", "is_float($probe = $a)"},
           {{.types = {"true"}}, "false", "($probe = $a) === false"},
           {{.types = {"int"}, .most = 7}, "8", "($probe = $a) > 7"},
           {{.types = {"int"}, .least = -2}, "-3", "($probe = $a) < -2"},
           {{{"array"}, {"int"}}, "[1, 'k' => 'a']", "is_string(($probe = $a)['k'] ?? null)"}}) {
    Believer believer(*php_, belief);
    const auto subject = exposed(believer, "function f($a = " + value + ") { return $a; } f();");
    ASSERT_TRUE(subject) << value;
    EXPECT_THAT(subject.value().script, testing::HasSubstr(test));
    EXPECT_EQ(php_->run(subject.value(), {}, {}).output, "1");
  }
}

TEST_F(Inference, TrueBeliefsGiveNothing) {
  EXPECT_FALSE(exposed(*php_, R"(namespace App;
      function f(int $a, &$b) { $row = [$a & 7, $a / 2]; sort($row); $b = $row[0] - 1; return $b; }
      for ($i = -9; $i < 9; $i++) { echo f($i, $kept); })"));
}

// PHP 8.5.9 takes the cast of a sum to be in the sum's range, though an overflow wraps round.
TEST_F(Inference, AWrongRangeThatNothingReliesOnBecomesAWrongOutput) {
  const std::string code =
      "function f(int $a) { return [(int) ($a + 1)]; } error_reporting(0); f(PHP_INT_MAX);";
  harness::Oracle oracle(*php_, {});
  EXPECT_EQ(oracle.judge({"<?php " + code}).verdict, harness::Verdict::Agree);
  const auto subject = exposed(*php_, code);
  ASSERT_TRUE(subject);
  EXPECT_TRUE(oracle.judge(subject.value()).diverges()) << subject.value().script;
}

}  // namespace
}  // namespace offtrace::fuzz
