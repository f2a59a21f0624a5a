// The gen and fuzz commands, as a user runs them.
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using support::read_file;
using testing::HasSubstr;

using FuzzCommand = CampaignTest;

TEST_F(FuzzCommand, GenWritesTheSameProgramAloneAndInABatch) {
  ASSERT_EQ(offtrace("gen --seed 7 --count 3 --out programs").exit_code, 0);
  EXPECT_EQ(offtrace("gen --seed 8").output, read_file(folder_ / "programs/8.php"));
  EXPECT_NE(read_file(folder_ / "programs/7.php"), read_file(folder_ / "programs/9.php"));
  EXPECT_EQ(offtrace("diff programs").exit_code, 0);
}

TEST_F(FuzzCommand, BadUsageNamesTheCause) {
  folder_.put("file", "");
  folder_.put("broken.php", "<?php\n(");
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"gen --count 2", "--out"},
           {"fuzz --runs 1", "--out"},
           {"fuzz --runs 1 --out file", "cannot make the folder file"},
           {"fuzz --runs 1 --out c --shard 3/2", "'3/2' is not a shard"},
           {"fuzz --runs 1 --out c --stop-after 0", "at least 1"},
           {"fuzz --runs 1 --out c --known absent", "cannot read absent"},
           {"fuzz --runs 1 --out c --seeds broken.php", "broken.php:2"}}) {
    const support::ProcessResult result = offtrace(line);
    EXPECT_EQ(result.exit_code, 2) << line;
    EXPECT_THAT(result.errors, HasSubstr(cause)) << line;
  }
}

TEST_F(FuzzCommand, ACleanEngineGivesNoFindings) {
  const support::ProcessResult result =
      offtrace("fuzz --out c --runs 200 --seed 1 --jobs 1 --json");
  EXPECT_EQ(result.exit_code, 0) << result.errors;
  const json totals = json::parse(result.output);
  EXPECT_EQ(totals["programs"], 200);
  EXPECT_EQ(totals["hits"], 0);
  EXPECT_EQ(totals["findings"], json::array());
  EXPECT_THAT(result.errors, testing::Not(HasSubstr("\x1B")));
}

TEST_F(FuzzCommand, DrawsAStatusScreenOnATerminal) {
  const std::string campaign = R"(script -qec '"$OFFTRACE" fuzz --out c --runs 20' /dev/null)";
  const std::string screen = shell("TERM=xterm NO_COLOR=1 " + campaign).output;
  for (const char* label : {"programs 20 (", "valid", "compiled", "side exits", "corpus",
                            "features", "findings 0", "last finding none yet", "\x1B[K"})
    EXPECT_THAT(screen, HasSubstr(label));
  EXPECT_THAT(screen, testing::Not(HasSubstr("\x1B[0m")));
  EXPECT_THAT(shell("TERM=dumb " + campaign).output, HasSubstr("] 20 programs ("));
}

TEST_F(FuzzCommand, CountsTheFunctionsOfABatchAndKeepsOnlyThoseThatGoWrong) {
  REQUIRE_INSTALLED(php_85());
  const json result = json::parse(
      offtrace("fuzz --out c --seed 1 --runs 3000 --jobs 1 --reduce off --json --php " + php_85())
          .output);
  EXPECT_EQ(result["programs"], 3000);
  EXPECT_GT(result["swept"], 1500);
  EXPECT_GT(result["probed"], 100);
  EXPECT_THAT(shell(R"(grep -l '"source":"sweep"' c/hits/* | xargs grep -hc '^check(')").output,
              HasSubstr("1\n"));
}

TEST_F(FuzzCommand, FindsAFaultAndSaysHowToSeeItAgain) {
  const support::ProcessResult result =
      offtrace("fuzz --out c --fault dropped-finally-temp --stop-after 1 --seed 1 --jobs 1 --json");
  ASSERT_EQ(result.exit_code, 1) << result.errors;
  const json finding = json::parse(result.output)["findings"][0];
  EXPECT_EQ(finding["kind"], "check");
  const std::filesystem::path repro = folder_ / finding["repro"].get<std::string>();
  EXPECT_THAT(read_file(repro), HasSubstr("finally"));
  const std::string command =
      json::parse(read_file(repro.parent_path() / "finding.json"))["command"];
  const std::string there =
      "PATH=$(dirname \"$OFFTRACE\"):$PATH; cd " + repro.parent_path().string() + "; ";
  EXPECT_EQ(run_shell(folder_, there + command).exit_code, 1);
  EXPECT_EQ(run_shell(folder_, there + "offtrace diff repro.php").exit_code, 0);
}

TEST_F(FuzzCommand, CtrlCEndsACampaignWithItsResult) {
  const support::ProcessResult result = run_shell(folder_, R"(
      "$OFFTRACE" fuzz --out c --seed 1 --jobs 1 --json & until [[ -e c/stats.json ]]; do sleep 0.05; done
      kill -TERM $!; wait $!)");
  EXPECT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_EQ(json::parse(result.output)["programs"],
            json::parse(read_file(folder_ / "c/stats.json"))["programs"]);
}

TEST_F(FuzzCommand, AFindingOnRealPhpRepeatsWithoutOfftrace) {
  REQUIRE_INSTALLED(php_85());
  const support::ProcessResult result =
      offtrace("fuzz --out c --stop-after 1 --seed 1 --jobs 1 --json --php " + php_85());
  ASSERT_EQ(result.exit_code, 1) << result.errors;
  const json finding = json::parse(result.output)["findings"][0];
  std::string settings;
  for (const auto& [name, value] : finding["ini"].items())
    settings += " -d " + name + "=" + value.get<std::string>();
  const std::string repro = " " + finding["repro"].get<std::string>();
  const support::ProcessResult plain = run_shell(folder_, php_85() + " -n" + repro);
  EXPECT_EQ(plain.exit_code, 0);
  // The mistake may be a loop that never ends.
  const support::ProcessResult compiled =
      run_shell(folder_, "timeout 5 " + php_85() + " -n" + settings + repro);
  EXPECT_TRUE(compiled.output != plain.output || compiled.exit_code != 0) << compiled.output;
}

}  // namespace
}  // namespace offtrace::tests
