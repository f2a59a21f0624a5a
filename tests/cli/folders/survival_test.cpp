// A campaign outlives a kill, a full disk and the death of its workers.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "support/random.h"
#include "tests/cli/campaigns.h"

namespace offtrace::tests {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using support::read_file;
using testing::HasSubstr;

class Survival : public CampaignTest {
 protected:
  // The folders of the findings that a campaign's output names.
  static std::set<fs::path> announced_in(const std::string& output) {
    std::set<fs::path> folders;
    for (const std::string_view line : support::split_lines(output)) {
      if (line.ends_with("/repro.php"))
        folders.insert(fs::path(line.substr(line.find_first_not_of(' '))).parent_path());
    }
    return folders;
  }

  void expect_whole(const fs::path& finding) {
    EXPECT_EQ(stored(finding / "finding.json")["id"], finding.filename().string());
    const std::string repro = read_file(folder_ / finding / "repro.php");
    EXPECT_THAT(repro, testing::StartsWith("<?php"));
    EXPECT_THAT(read_file(folder_ / finding / "original.php"), testing::StartsWith("<?php"));
    EXPECT_THAT(read_file(folder_ / finding / "repro.phpt"), HasSubstr("--EXPECT"));
    EXPECT_THAT(read_file(folder_ / finding / "report.md"), HasSubstr(repro));
  }

  // Reads everything in the folder, and returns the number of findings.
  std::size_t resume(const std::string& campaign) {
    return result_of("fuzz --runs 0 --jobs 1 --out " + campaign)["findings"].size();
  }
};

TEST_F(Survival, FiftyKillsLoseNoAnnouncedFinding) {
  const std::string faults = every_fault();
  support::Random random(1);
  for (int number = 0; number < 10; ++number) {
    const std::string campaign = "c" + std::to_string(number);
    std::set<fs::path> announced;
    for (int kill = 0; kill < 5; ++kill) {
      // However slow the machine, every campaign gets as far as a finding.
      const std::string wait = kill == 2 && announced.empty()
                                   ? "until grep -q repro.php log || [[ -n $(ls " + campaign +
                                         "/findings) ]]; do kill -0 $! || exit; sleep 0.01; done"
                                   : ":";
      const std::string moment = std::to_string(random.between(0, 250) / 1000.0);
      const support::ProcessResult killed =
          shell(fmt::format("\"$OFFTRACE\" fuzz --jobs 2 --seed {}{} --out {} >log &\n{}\nsleep "
                            "{}; kill -KILL $!; wait $!",
                            number, faults, campaign, wait, moment));
      ASSERT_EQ(killed.exit_code, 128 + SIGKILL) << killed.errors;
      announced.merge(announced_in(read_file(folder_ / "log")));
      for (const fs::path& finding : announced) expect_whole(finding);
    }
    const std::size_t findings = resume(campaign);
    EXPECT_GE(findings, std::max<std::size_t>(announced.size(), 1));
    for (const fs::directory_entry& each : fs::directory_iterator(folder_ / campaign / "findings"))
      expect_whole(each.path());
  }
}

// A limit on the size of files makes writes fail half-way, as a full disk does.
TEST_F(Survival, AFullDiskEndsTheRunAndCorruptsNothing) {
  const std::string hunt = "fuzz --jobs 1 --seed 1 --out c" + every_fault();
  const std::set<fs::path> announced = announced_in(offtrace(hunt + " --stop-after 1").output);
  ASSERT_EQ(announced.size(), 1U);
  for (const std::string kibibytes : {"0", "1"}) {
    const support::ProcessResult full =
        shell(fmt::format("ulimit -f {}; \"$OFFTRACE\" {}", kibibytes, hunt));
    EXPECT_EQ(full.exit_code, 2);
    EXPECT_THAT(full.errors, testing::ContainsRegex("cannot write c/.*file-size limit"));
    expect_whole(*announced.begin());
    EXPECT_GE(resume("c"), 1U);
  }
}

TEST_F(Survival, AHitThatCannotBeWrittenIsHandedOver) {
  const support::ProcessResult full =
      shell("ulimit -f 2; TMPDIR=$PWD \"$OFFTRACE\" fuzz --jobs 1 --seed 1 --guided off --out c" +
            every_fault());
  EXPECT_EQ(full.exit_code, 2);
  EXPECT_THAT(full.errors, testing::ContainsRegex("cannot write c/hits/.*--FILE--\n<\\?php"));
}

TEST_F(Survival, DamagedFilesAreSetAsideAndNamed) {
  const std::string hunt = "fuzz --jobs 1 --seed 1 --out c" + every_fault();
  const std::string id = result_of(hunt + " --stop-after 1")["findings"][0]["id"];
  result_of(hunt + " --runs 100 --reduce off");
  const auto first_in = [&](const std::string& folder) {
    return folder + "/" +
           fs::directory_iterator(folder_ / "c" / folder)->path().filename().string();
  };
  const std::vector<std::string> files = {first_in("features"), first_in("hits"), "stats.json",
                                          "coverage.json", "corpus/empty.php"};
  for (const std::string& file : files) folder_.put("c/" + file, "");
  folder_.put("c/findings/" + id + "/finding.json", R"({"format": 1, "id")");

  // Those who only read the folder leave it as it is.
  for (const char* line : {"report c", "merge c --out joined", "fuzz --runs 0 --known c --out d"}) {
    const support::ProcessResult read = offtrace(line);
    EXPECT_EQ(read.exit_code, 0) << line;
    EXPECT_THAT(read.errors, HasSubstr("it is left out")) << line;
  }
  const support::ProcessResult resumed = offtrace(hunt + " --runs 0 --reduce off");
  EXPECT_EQ(resumed.exit_code, 0) << resumed.errors;
  for (const std::string& file : files) {
    EXPECT_THAT(resumed.errors, HasSubstr("set aside as c/damaged/" + file));
    EXPECT_TRUE(fs::exists(folder_ / ("c/damaged/" + file + ".1"))) << file;
  }
  EXPECT_TRUE(fs::exists(folder_ / ("c/damaged/findings/" + id + ".1/original.php")));
  EXPECT_THAT(offtrace(hunt + " --runs 0 --reduce off").errors, testing::Not(HasSubstr("damaged")));
}

TEST_F(Survival, AWorkerThatDiesByChanceIsReplacedAndIsNoFinding) {
  const support::ProcessResult result = shell(R"(
      "$OFFTRACE" fuzz --out c --seed 1 --jobs 1 --json &
      last=0
      for _ in 1 2 3; do
        until worker=$(pgrep -x offtrace-worker -P $!) && [[ $worker != "$last" ]]; do
          kill -0 $! || exit
          sleep 0.01
        done
        sleep 0.2
        kill -SEGV "$worker"
        last=$worker
      done
      kill -TERM $!; wait $!)");
  ASSERT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_EQ(json::parse(result.output)["findings"], json::array());
}

TEST_F(Survival, ASecondCampaignOnAFolderIsRefused) {
  const support::ProcessResult result = shell(R"(
      "$OFFTRACE" fuzz --out c --jobs 1 &
      until [[ -e c/stats.json ]]; do kill -0 $! || exit; sleep 0.01; done
      "$OFFTRACE" fuzz --out c --runs 1; second=$?
      kill -TERM $!; wait $!; exit $second)");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("another campaign is running in c"));
}

// flock stands for the child that a killed run was starting.
TEST_F(Survival, ACampaignWaitsForALockThatIsAboutToGo) {
  const support::ProcessResult result = shell(R"(
      mkdir c; flock c sh -c 'touch locked; sleep 0.3' &
      until [[ -e locked ]]; do sleep 0.01; done
      "$OFFTRACE" fuzz --out c --jobs 1 --runs 1)");
  EXPECT_EQ(result.exit_code, 0) << result.errors;
}

}  // namespace
}  // namespace offtrace::tests
