// Hits on disk: what is kept of them, and how they move.
#include "triage/store/hit_store.h"

#include <gmock/gmock.h>

#include "support/files.h"

namespace offtrace::triage {
namespace {

class StoredHits : public testing::Test {
 protected:
  using Place = HitStore::Place;

  std::filesystem::path keep(const std::string& script) const {
    return store_
        .keep(target_, {{script, {{"precision", "5"}}}, failing_},
              {"mutator", UINT64_MAX, "parent"})
        .file;
  }

  support::ScratchFolder folder_;
  HitStore store_{folder_ / "a"};
  harness::TargetProfile target_{{.name = "mock", .build_id = "1", .arguments = {"--fault", "x"}}};
  harness::Configuration failing_ = {harness::Mode::Tracing, {{"hot_loop", "2"}}};
};

TEST_F(StoredHits, KeepTheExactProgramWithItsSeedSettingsAndBuild) {
  for (const std::string script :
       {"<?php echo 1;\n", "<?php echo '\xFF';", "<?php echo '\n--FILE--\n\xFF\n--EXPECT--\n';"}) {
    const StoredHit hit = StoredHit::load(keep(script));
    EXPECT_EQ(hit.subject.script, script);
    EXPECT_EQ(hit.subject.ini, harness::Ini({{"precision", "5"}}));
    EXPECT_EQ(hit.configuration, failing_);
    EXPECT_EQ(hit.origin.seed, UINT64_MAX);
    EXPECT_EQ(hit.found_on(), "mock with --fault x (build 1)");
  }
}

TEST_F(StoredHits, OneThatIsCutShortIsDamaged) {
  const std::filesystem::path file = keep("<?php echo 1;\necho 2;\n");
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 8);
  EXPECT_THROW(StoredHit::load(file), support::Error);
}

TEST_F(StoredHits, AreMergedWithTheirFatesAndNeverGoBack) {
  keep("<?php 1;");
  keep("<?php 2;");
  store_.settle(keep("<?php 3;"), Place::Refuted, "by chance");
  const std::filesystem::path fourth = keep("<?php 4;");
  const HitStore joined(folder_ / "b");
  joined.take_from(store_, Salvage());
  EXPECT_EQ(joined.count_waiting(), 3U);
  EXPECT_THAT(support::read_file(joined.list(Place::Refuted).at(0)),
              testing::HasSubstr("by chance"));

  joined.settle(joined.folder(Place::Waiting) / fourth.filename(), Place::Reduced, "output-1");
  joined.take_from(store_, Salvage());
  EXPECT_EQ(joined.count_waiting(), 2U);
  store_.take_from(joined, Salvage());
  EXPECT_EQ(store_.count_waiting(), 2U);
  EXPECT_EQ(store_.list(Place::Reduced).size(), 1U);
}

TEST_F(StoredHits, AUsersOwnFileStaysWhereItIs) {
  const std::filesystem::path own = folder_.put("a/hits/mine.phpt", "--TEST--\nx\n--FILE--\n1\n");

  store_.settle(own, Place::Reduced, "output-1");
  EXPECT_TRUE(exists(own));
}

}  // namespace
}  // namespace offtrace::triage
