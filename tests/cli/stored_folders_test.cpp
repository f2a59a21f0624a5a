// What users stored with an earlier release opens whole. See stored/README.md.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

// The parameter is the start of the folders' names.
class StoredFolders : public CampaignTest, public testing::WithParamInterface<std::string> {
 protected:
  using Ids = std::set<std::string>;

  void SetUp() override {
    if (GetParam() == "php") {
      REQUIRE_INSTALLED(php_85());
    }
    std::filesystem::copy(OFFTRACE_SOURCE_DIR "/tests/cli/stored/0.1.0", folder_.path(),
                          std::filesystem::copy_options::recursive);
  }

  static std::string campaign() { return GetParam() + "-campaign"; }
  static std::string triaged() { return GetParam() + "-triage"; }
  static std::string inputs() { return "inputs/" + GetParam(); }

  static std::string on_target() {
    return GetParam() == "php" ? " --jobs 1 --php " + php_85()
                               : " --jobs 1 --fault stale-flags --fault lost-store --checkers off";
  }

  Ids names_in(const std::string& folder) const {
    Ids names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / folder))
      names.insert(entry.path().filename());
    return names;
  }

  static Ids ids_in(const nlohmann::json& result) {
    Ids ids;
    for (const nlohmann::json& finding : result["findings"])
      ids.insert(finding["id"].get<std::string>());
    return ids;
  }
};

INSTANTIATE_TEST_SUITE_P(Release010, StoredFolders, testing::Values("built-in", "php"),
                         [](const auto& start) { return start.param == "php" ? "php" : "engine"; });

TEST_P(StoredFolders, ACampaignOpensWholeAndGoesOn) {
  const nlohmann::json before = stored(campaign() + "/stats.json");
  const Ids findings = names_in(campaign() + "/findings");
  const Ids hits = names_in(campaign() + "/hits");
  const std::string resume = "fuzz --reduce off --out " + campaign() + on_target();

  const nlohmann::json opened = result_of(resume + " --runs 0");
  EXPECT_EQ(ids_in(opened), findings);
  EXPECT_EQ(opened["waiting"], hits.size());
  EXPECT_EQ(opened["corpus"], names_in(campaign() + "/corpus").size());
  EXPECT_EQ(opened["features"], stored(campaign() + "/coverage.json")["features"].size());
  EXPECT_EQ(opened["seed"], "1");

  EXPECT_GE(result_of(resume + " --runs 2")["waiting"], hits.size());
  const nlohmann::json after = stored(campaign() + "/stats.json");
  EXPECT_EQ(after["programs"], before["programs"].get<int>() + 2);
  EXPECT_EQ(after["streams"][0]["next"], before["streams"][0]["next"].get<int>() + 2);
}

TEST_P(StoredFolders, ACampaignReducesTheHitsThatWaited) {
  const nlohmann::json result = result_of("fuzz --runs 1 --out " + campaign() + on_target());
  EXPECT_GE(result["reduced"], 1);
}

TEST_P(StoredFolders, AHarmlessFindingIsPublishedOnceItsCampaignHasBeenOpened) {
  result_of("fuzz --runs 0 --out " + campaign() + on_target());
  shell("'" OFFTRACE_SOURCE_DIR "/ci/publish-findings' " + campaign() + " public");
  EXPECT_EQ(names_in("public/findings"), names_in(campaign() + "/findings"));
}

TEST_P(StoredFolders, ATriageGoesOnWithItsIds) {
  const Ids findings = names_in(triaged() + "/findings");
  const nlohmann::json result =
      result_of("triage " + inputs() + " --out " + triaged() + on_target());
  EXPECT_EQ(ids_in(result), findings);
  EXPECT_EQ(names_in(triaged() + "/findings"), findings);
}

TEST_P(StoredFolders, TheirFindingsServeAsKnownBugs) {
  const nlohmann::json result =
      result_of("triage " + inputs() + " --out new --known " + triaged() + on_target());
  EXPECT_EQ(result["known"], 2);
}

TEST_P(StoredFolders, TheyMergeIntoOneFindingForEachCause) {
  const nlohmann::json merged = result_of("merge " + campaign() + " " + triaged() + " --out all");
  EXPECT_EQ(merged["findings"].size(), 2U);
  EXPECT_EQ(merged["programs"], stored(campaign() + "/stats.json")["programs"]);
  EXPECT_EQ(names_in("all/hits"), names_in(campaign() + "/hits"));
}

TEST_P(StoredFolders, TheyAreReported) {
  for (const std::string& folder : {campaign(), triaged()}) {
    const std::string page = offtrace("report --out - " + folder).output;
    for (const std::string& id : names_in(folder + "/findings"))
      EXPECT_THAT(page, testing::HasSubstr(id));
  }
}

}  // namespace
}  // namespace offtrace::tests
