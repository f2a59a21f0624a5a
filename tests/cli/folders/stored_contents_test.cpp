// Every command takes in all that each stored folder holds. See stored/README.md.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <regex>
#include <set>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

const std::filesystem::path kStoredReleases = OFFTRACE_SOURCE_DIR "/tests/cli/stored";

// Such as "0.1.0/php-campaign".
std::vector<std::string> every_stored_folder() {
  std::set<std::string> folders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(kStoredReleases)) {
    if (entry.path().filename() == "findings")
      folders.insert(entry.path().parent_path().lexically_relative(kStoredReleases));
  }
  return {folders.begin(), folders.end()};
}

// What to expect is read from the files as they were stored, with none of offtrace's own readers.
class StoredContents : public CampaignTest, public testing::WithParamInterface<std::string> {
 protected:
  using Json = nlohmann::json;
  using Names = std::set<std::string>;

  void SetUp() override {
    if (is_of_php()) {
      REQUIRE_INSTALLED(php_85());
    }
    std::filesystem::copy(original(), folder_ / "old", std::filesystem::copy_options::recursive);
  }

  static std::filesystem::path original() { return kStoredReleases / GetParam(); }
  static bool is_of_php() { return original().filename().string().starts_with("php"); }
  static std::string on_target() {
    return is_of_php() ? " --jobs 1 --php " + php_85()
                       : " --jobs 1 --fault stale-flags --fault lost-store --checkers off";
  }

  static Json stored_finding(const std::string& id) {
    return Json::parse(support::read_file(original() / "findings" / id / "finding.json"));
  }

  // By id, with the fields that a command's JSON has for them.
  static Json stored_findings() {
    const std::filesystem::path file = original() / "lessons.txt";
    const std::string lessons = exists(file) ? support::read_file(file) : "";
    Json findings;
    for (const auto& entry : std::filesystem::directory_iterator(original() / "findings")) {
      const std::string id = entry.path().filename();
      Names witnesses = {id};
      for (const auto& witness : support::files_in(entry.path() / "witnesses", ".json"))
        witnesses.insert(witness.stem());
      std::smatch label;
      std::regex_search(lessons, label, std::regex("label " + id + " (.*)"));
      findings[id] = {{"witnesses", witnesses},
                      {"hits", stored_finding(id)["hits"]},
                      {"label", label.str(1)},
                      {"ignored", support::contains(lessons, "ignore " + id)}};
    }
    return findings;
  }

  static Json findings_in(const Json& result) {
    Json findings;
    for (const Json& finding : result["findings"]) {
      findings[finding["id"].get<std::string>()] = {
          {"witnesses", finding["witnesses"].get<Names>()},
          {"hits", finding["hits"]},
          {"label", finding["label"]},
          {"ignored", finding["ignored"]}};
    }
    return findings;
  }

  // Each with its place, as in "refuted/0123456789abcdef.phpt".
  static Names hits_in(const std::filesystem::path& folder) {
    Names hits;
    for (const char* place : {"hits", "others", "refuted", "explained", "reduced"}) {
      for (const auto& file : support::files_in(folder / place, ".phpt"))
        hits.insert(file.lexically_relative(folder));
    }
    return hits;
  }

  void expect_whole(const Json& result, const std::string& folder = "old") {
    EXPECT_EQ(findings_in(result), stored_findings());
    EXPECT_EQ(hits_in(folder_ / folder), hits_in(original()));
    EXPECT_FALSE(exists(folder_ / folder / "damaged"));
  }

  // Copies the test of one finding to again.phpt, and returns its id.
  std::string put_a_repeat() {
    std::string id = stored_findings().begin().key();
    folder_.put("again.phpt", support::read_file(original() / "findings" / id / "repro.phpt"));
    return id;
  }
};

INSTANTIATE_TEST_SUITE_P(EveryRelease, StoredContents, testing::ValuesIn(every_stored_folder()),
                         [](const auto& folder) {
                           return std::regex_replace(folder.param, std::regex("\\W"), "_");
                         });

TEST_P(StoredContents, AreReported) {
  const std::string page = offtrace("report old --out -").output;
  const Json findings = stored_findings();
  for (const auto& [id, finding] : findings.items()) {
    EXPECT_THAT(page, testing::HasSubstr(id + ", " + finding["hits"].dump() + " hit"));
    EXPECT_THAT(page, testing::HasSubstr(finding["label"].get<std::string>()));
    for (const Json& check : stored_finding(id).value("checks", Json::array()))
      EXPECT_THAT(page, testing::HasSubstr(check["status"].get<std::string>() + " on " +
                                           check["target"].get<std::string>()));
  }
}

TEST_P(StoredContents, AreMerged) {
  const Json merged = result_of("merge old --out new");
  expect_whole(merged, "new");
  for (const Json& finding : merged["findings"])
    EXPECT_EQ(finding["checks"], stored_finding(finding["id"]).value("checks", finding["checks"]));
  if (exists(original() / "blocks.json")) {
    EXPECT_EQ(stored("new/blocks.json"), stored("old/blocks.json"));
  }
}

TEST_P(StoredContents, AreRecheckedInTheLightOfTheirChecks) {
  const Json result = result_of("recheck old" + on_target());
  expect_whole(result);
  for (const Json& finding : result["findings"]) {
    const Json checks = stored_finding(finding["id"]).value("checks", Json::array());
    const bool was_fixed = !checks.empty() && checks.back()["status"] == "fixed";
    EXPECT_EQ(finding["status"], was_fixed ? "regressed" : "present");
  }
}

TEST_P(StoredContents, AreResumedByFuzz) {
  const Json result = result_of("fuzz --runs 0 --reduce off --out old" + on_target());
  expect_whole(result);
  EXPECT_EQ(result["waiting"], support::files_in(original() / "hits", ".phpt").size());
  EXPECT_EQ(result["corpus"], support::files_in(original() / "corpus", ".php").size());
}

// A hit has the witnesses diagnosed and written again, which must lose nothing.
TEST_P(StoredContents, GainOneHitByATriage) {
  const std::string id = put_a_repeat();
  EXPECT_EQ(result_of("triage again.phpt --out old" + on_target())["inputs"][0]["finding"], id);
  // A triage lists only the findings of its inputs, and a merge lists all.
  const Json found = findings_in(result_of("merge old --out listed"));
  Json expected = stored_findings();
  expected[id]["hits"] = expected[id]["hits"].get<int>() + 1;
  // The hit may have become one more.
  EXPECT_THAT(found[id]["witnesses"].get<Names>(),
              testing::IsSupersetOf(expected[id]["witnesses"].get<Names>()));
  expected[id]["witnesses"] = found[id]["witnesses"];
  EXPECT_EQ(found, expected);
  EXPECT_THAT(hits_in(folder_ / "old"), testing::IsSupersetOf(hits_in(original())));
  EXPECT_FALSE(exists(folder_ / "old/damaged"));
}

TEST_P(StoredContents, AreKnownBugs) {
  std::string inputs;
  const Json findings = stored_findings();
  for (const auto& [id, finding] : findings.items())
    inputs += " old/findings/" + id + "/repro.phpt";
  const Json result = result_of("triage" + inputs + " --out new --known old" + on_target());
  EXPECT_EQ(result["known"], findings.size());
  EXPECT_THAT(result["findings"], testing::IsEmpty());
}

}  // namespace
}  // namespace offtrace::tests
