// Shards under a scheduler, and the merge command that joins them.
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using Merge = CampaignTest;

TEST_F(Merge, JoinsShardsThatGnuParallelRanOnRealPhp) {
  REQUIRE_INSTALLED(php_85());
  REQUIRE_INSTALLED("/usr/bin/parallel");
  const support::ProcessResult shards =
      shell("HOME=. parallel \"$OFFTRACE\" fuzz --php " + php_85() +
            " --jobs 1 --seed 1 --runs 30 --reduce off --shard {}/3 --out shard-{} ::: 1 2 3");
  std::size_t programs = 0;
  std::size_t most_features = 0;
  std::size_t hits = 0;
  for (const std::string shard : {"shard-1", "shard-2", "shard-3"}) {
    ASSERT_TRUE(std::filesystem::exists(folder_ / shard)) << shards.errors;
    programs += stored(shard + "/stats.json")["programs"].get<std::size_t>();
    hits += stored(shard + "/stats.json")["hits"].get<std::size_t>();
    most_features = std::max(most_features, stored(shard + "/coverage.json")["features"].size());
  }
  EXPECT_EQ(programs, 90U);

  const json merged = result_of("merge shard-1 shard-2 shard-3 --out all");
  EXPECT_EQ(merged["programs"], 90);
  EXPECT_EQ(merged["waiting"], hits);
  EXPECT_GT(merged["features"], most_features);
  EXPECT_EQ(result_of("fuzz --out all --runs 0 --reduce off --php " + php_85())["corpus"],
            merged["corpus"]);
}

TEST_F(Merge, KeepsOneFindingForACauseAndCountsNothingTwice) {
  const std::string hunt = "fuzz --fault dropped-finally-temp --stop-after 1 --seed 1 --jobs 1 ";
  const json first = result_of(hunt + "--shard 1/2 --out a");
  const json second = result_of(hunt + "--shard 2/2 --out b");
  const json merged = result_of("merge a b a --out all");
  EXPECT_EQ(merged["programs"], first["programs"].get<int>() + second["programs"].get<int>());
  ASSERT_EQ(merged["findings"].size(), 1U);
  EXPECT_EQ(merged["findings"][0]["hits"], 2);
  const std::string repro = merged["findings"][0]["repro"];
  EXPECT_EQ(offtrace("diff --fault dropped-finally-temp " + repro).exit_code, 1);

  const json again = result_of("merge b a all --out all");
  for (const char* field : {"programs", "corpus", "features"})
    EXPECT_EQ(again[field], merged[field]) << field;
  ASSERT_EQ(again["findings"].size(), 1U);
  EXPECT_EQ(again["findings"][0]["hits"], 2);
}

TEST_F(Merge, RefusesWhatItCannotJoin) {
  folder_.put("plain/notes.txt", "");
  folder_.put("newer/stats.json", R"({"format": 99})");
  folder_.put("php/stats.json", R"({"format": 1, "target": {"is_php": true, "name": "PHP 8"}})");
  result_of("fuzz --out engine --runs 1");
  for (const auto& [inputs, cause] : std::vector<std::pair<std::string, std::string>>{
           {"engine absent", "there is no folder absent"},
           {"engine plain", "plain is not a campaign"},
           {"engine newer", "99"},
           {"engine php", "a campaign on PHP 8"}}) {
    const support::ProcessResult result = offtrace("merge --out all " + inputs);
    EXPECT_EQ(result.exit_code, 2) << inputs;
    EXPECT_THAT(result.errors, HasSubstr(cause)) << inputs;
    EXPECT_FALSE(std::filesystem::exists(folder_ / "all/stats.json")) << inputs;
  }
}

}  // namespace
}  // namespace offtrace::tests
