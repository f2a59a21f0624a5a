// --modes, the summary for an application's owner, and the GitHub Action that writes it.
#include "tests/cli/sites/site.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Owner : public SiteTest {
 protected:
  json diff(const std::string& options) {
    return json_of(fmt::format("diff --php {} {}", packaged_php(), options));
  }
};

TEST_F(Owner, IsJudgedOnlyByTheirOwnSettings) {
  put_script("index.php", "echo Stock::level(), ' at ', time(), ' in ', memory_get_usage();");
  folder_.put("php.ini", "opcache.jit_hot_loop=200\n");
  const json mine = diff("--modes mine -c php.ini -d opcache.jit=tracing");
  EXPECT_EQ(mine["verdict"], "agree") << mine;
  ASSERT_EQ(mine["runs"].size(), 2);
  EXPECT_EQ(mine["runs"][1]["ini"]["opcache.jit_hot_loop"], "200");
  EXPECT_EQ(mine["modes"], json({{"tracing", "safe"}}));
  EXPECT_EQ(mine["not_compared"][0]["where"], "the memory in use");
  EXPECT_GT(mine["speed"]["tracing"], 0);
  EXPECT_EQ(mine["speed_uncertainty"]["tracing"], json());
  EXPECT_EQ(diff("-c php.ini -d opcache.jit=tracing")["verdict"], "diverge");
}

TEST_F(Owner, NeedsNoSearchForNoiseInAnyModeIfOnlyTheMemoryDiffers) {
  put_script("index.php", "for ($i = 0; $i < 200; $i++); echo 'done in ', memory_get_usage();");
  const json result = diff("");
  EXPECT_EQ(result["verdict"], "agree") << result;
  ASSERT_EQ(result["not_compared"].size(), 1);
  EXPECT_EQ(result["not_compared"][0]["where"], "the memory in use");
  EXPECT_GT(result["speed_uncertainty"]["function"], 0);
}

TEST_F(Owner, GetsNoAgreementIfMadeUpAmountsOfMemoryWouldSkipTheWork) {
  put_script("index.php",
             "echo memory_get_usage() < 8 << 20 ? 'level ' . Stock::level() : 'full';");
  EXPECT_EQ(diff("")["verdict"], "inconclusive");
}

TEST_F(Owner, GetsNoAgreementOnNoWorkInAnyMode) {
  put_script("index.php", "echo 'cannot read the settings'; exit(1);");
  EXPECT_EQ(diff("--modes function")["reason"], "fails with the JIT off too");
}

TEST_F(Owner, IsToldWhatIsWrongWithTheModes) {
  put_script("index.php", "");
  folder_.put("php.ini", "opcache.jit=disable\n");
  EXPECT_THAT(diff("--modes mine -c php.ini")["detail"].get<std::string>(),
              HasSubstr("your settings leave the JIT off"));
  EXPECT_THAT(offtrace("diff --modes fast index.php").errors, HasSubstr("not 'fast'"));
}

TEST_F(Owner, LearnsWhichModesAreSafeAndWhatTheyGain) {
  put_script("index.php",
             "function work() { for ($i = $s = 0; $i < 20000000; $i++) $s += $i & 3; return $s; } "
             "echo work(), Stock::level();");
  const json result = diff("--modes optimizer,function");
  EXPECT_EQ(result["modes"]["optimizer"], "safe") << result;
  EXPECT_EQ(result["speed"]["optimizer"], 1);
  EXPECT_LT(result["speed"]["function"], 0.8);
  EXPECT_GT(result["speed_uncertainty"]["function"], 0);
}

TEST_F(Owner, GetsASummaryAndAJUnitFileFromTheAction) {
  put_script("index.php", "echo '::error::<b>', $argv[1], Stock::level();");
  const auto act = [&](const std::string& tarball) {
    return shell(fmt::format(
        "mkdir -p t/bin; ln -sf $OFFTRACE t/bin/offtrace; tar -czf t.tar.gz t; "
        "GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary.md "
        "INPUT_TARBALL={} INPUT_PHP={} INPUT_MODES=optimizer,tracing INPUT_JUNIT=jit.xml "
        "INPUT_OPTIONS= "
        R"(INPUT_COMMAND='index.php "$(touch run) x"' )" OFFTRACE_SOURCE_DIR "/ci/action",
        tarball, packaged_php()));
  };
  const support::ProcessResult result = act("t.tar.gz");
  EXPECT_EQ(result.exit_code, 1) << result.output;
  EXPECT_THAT(result.output, testing::StartsWith("::stop-commands::"));
  EXPECT_THAT(support::read_file(folder_ / "summary.md"),
              testing::AllOf(
                  testing::StartsWith("### offtrace: diverge\n\n    index.php: diverge"),
                  HasSubstr("$(touch run) x0"),
                  HasSubstr("\n      opcache alone is safe\n      the tracing JIT goes wrong\n")));
  EXPECT_FALSE(exists(folder_ / "run"));
  EXPECT_EQ(shell("xmllint --xpath 'concat(count(//testcase), count(//failure))' jit.xml").output,
            "21\n");
  EXPECT_THAT(act("index.php").output, HasSubstr("is no tarball of offtrace"));
  EXPECT_EQ(support::read_file(folder_ / "outputs"), "verdict=diverge\nverdict=error\n");
}

}  // namespace
}  // namespace offtrace::tests
