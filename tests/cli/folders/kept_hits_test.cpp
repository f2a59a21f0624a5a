// No hit is lost: not to a kill, and not to a run on another target.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "support/random.h"
#include "tests/cli/campaigns.h"

namespace offtrace::tests {
namespace {

using testing::HasSubstr;

class KeptHits : public CampaignTest {
 protected:
  using Names = std::set<std::string>;

  Names names_in(const std::string& out, const std::vector<std::string>& places) const {
    Names names;
    for (const std::string& place : places) {
      for (const auto& file : support::files_in(folder_ / out / place, ".phpt"))
        names.insert(file.filename());
    }
    return names;
  }
  Names waiting_in(const std::string& out) const { return names_in(out, {"hits"}); }
  Names all_in(const std::string& out) const {
    return names_in(out, {"hits", "refuted", "explained", "reduced"});
  }

  // Returns the hits that the folder has held at any time.
  Names kill_at_random(const std::string& line, const std::string& out) {
    constexpr int kKills = 50;
    support::Random random(1);
    Names seen;
    for (int kill = 0; kill < kKills; ++kill) {
      const support::ProcessResult killed =
          shell(fmt::format("\"$OFFTRACE\" {} --out {} & sleep {}; kill -KILL $!; wait $!", line,
                            out, random.between(10, 250) / 1000.0));
      // A triage may have finished.
      EXPECT_THAT(killed.exit_code, testing::AnyOf(128 + SIGKILL, 1)) << killed.errors;
      EXPECT_THAT(killed.errors, testing::Not(HasSubstr("damaged")));
      const Names now = all_in(out);
      EXPECT_TRUE(std::ranges::includes(now, seen)) << "kill " << kill;
      seen.insert(now.begin(), now.end());
    }
    return seen;
  }

  void put_hit() {
    folder_.put("hit.phpt",
                support::read_file(OFFTRACE_SOURCE_DIR
                                   "/tests/cli/stored/0.1.0/inputs/built-in/lost-store.phpt"));
  }
};

TEST_F(KeptHits, OutliveRandomKillsOfACampaign) {
  const std::string hunt = "fuzz --jobs 2 --seed 1 --guided off" + every_fault();
  kill_at_random(hunt, "c");
  result_of(hunt + " --out c --runs 30 --reduce off");
  // The programs that it has been through are those that a campaign without kills starts with.
  const int jobs = 2;
  const int programs = stored("c/stats.json")["streams"][0]["next"].get<int>() - jobs;
  result_of(fmt::format("{} --out calm --reduce off --runs {}", hunt, programs));
  ASSERT_FALSE(all_in("calm").empty());
  EXPECT_THAT(all_in("c"), testing::IsSupersetOf(all_in("calm")));
}

TEST_F(KeptHits, OutliveRandomKillsOfATriage) {
  const std::string faults = every_fault();
  const std::size_t hits =
      result_of("fuzz --jobs 1 --seed 1 --runs 40 --reduce off --out c" + faults)["waiting"];
  ASSERT_GT(hits, 0U);
  const std::string triage = "triage c/hits --jobs 2" + faults;
  kill_at_random(triage, "t");
  EXPECT_EQ(result_of(triage + " --out t")["hits"], hits);
  EXPECT_EQ(names_in("t", {"reduced"}).size(), hits);
  EXPECT_THAT(waiting_in("t"), testing::IsEmpty());
}

TEST_F(KeptHits, WaitForARunWithTheirFaults) {
  const std::string faults = every_fault();
  result_of("fuzz --jobs 1 --seed 1 --runs 40 --reduce off --out c" + faults);
  const Names hits = waiting_in("c");
  ASSERT_FALSE(hits.empty());
  const support::ProcessResult without = offtrace("fuzz --jobs 1 --runs 5 --out c --json");
  EXPECT_THAT(without.errors, testing::ContainsRegex("cannot judge .* with --fault "));
  EXPECT_EQ(nlohmann::json::parse(without.output)["waiting_for_other_targets"], hits.size());
  EXPECT_EQ(waiting_in("c"), hits);

  EXPECT_EQ(result_of("merge c --out joined")["waiting"], hits.size());
  EXPECT_EQ(result_of("triage joined/hits --out joined" + faults)["hits"], hits.size());
  EXPECT_EQ(names_in("joined", {"reduced"}), hits);
  EXPECT_THAT(waiting_in("joined"), testing::IsEmpty());
}

TEST_F(KeptHits, ATriageKeepsOneFromAPipeAndSurvivesADamagedJournal) {
  put_hit();
  const std::string triage = "cat hit.phpt | \"$OFFTRACE\" triage - --out t --fault lost-store";
  ASSERT_EQ(shell(triage).exit_code, 1);
  EXPECT_EQ(names_in("t", {"reduced"}).size(), 1U);
  const support::ProcessResult again = shell(": >\"$(ls t/inputs/*)\"; " + triage);
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_THAT(again.errors, HasSubstr("set aside as t/damaged/inputs/"));
}

TEST_F(KeptHits, ATriageAsksARebuiltTargetAgain) {
  put_hit();
  const std::string triage = " triage hit.phpt --out t --fault lost-store --json";
  const auto hits_after = [&](const std::string& line) {
    return nlohmann::json::parse(shell(line + triage).output)["findings"][0]["hits"];
  };
  EXPECT_EQ(hits_after("\"$OFFTRACE\""), 1);
  EXPECT_EQ(hits_after("cp \"$OFFTRACE\" copy; ./copy"), 1);
  EXPECT_EQ(hits_after("echo >>copy; ./copy"), 2);
}

}  // namespace
}  // namespace offtrace::tests
