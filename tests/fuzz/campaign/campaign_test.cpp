// Campaigns on a stand-in target whose bug is known, and the parts that steer them.
#include "fuzz/campaign/campaign.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/campaign/models.h"
#include "fuzz/tuning.h"
#include "harness/phpt/phpt.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

namespace fs = std::filesystem;
using harness::Mode;
using support::contains;

using testing::HasSubstr;
using testing::SizeIs;
using testing::ThrowsMessage;

constexpr std::string_view kWrongOutput = "```\x1B[31m\xFF wrong\n";

// Its JIT gets every program with `trigger` in it wrong.
class StandIn final : public harness::Target {
 public:
  explicit StandIn(std::string trigger, std::vector<std::string>* seen = nullptr)
      : trigger_(std::move(trigger)), seen_(seen) {}

  const harness::TargetProfile& profile() const override { return about; }
  std::unique_ptr<Target> clone() const override { return std::make_unique<StandIn>(*this); }

  harness::Outcome run(const harness::Subject& subject, const harness::Configuration& configuration,
                       const harness::RunOptions& /*options*/) override {
    if (configuration.mode != Mode::Tracing) return {.output = "right\n"};
    if (seen_ != nullptr) seen_->push_back(subject.script);
    const auto feature = static_cast<std::uint32_t>(support::stable_hash(subject.script) % 100);
    return {.output = std::string(contains(subject.script, trigger_) ? kWrongOutput : "right\n"),
            .jit = {.ran = true},
            .features = {feature}};
  }

  harness::TargetProfile about{{.name = "a stand-in",
                                .family = harness::Family::built_in(),
                                .has_cheap_runs = true,
                                .reports_features = true}};

 private:
  std::string trigger_;
  std::vector<std::string>* seen_;
};

class Campaign : public testing::Test {
 protected:
  CampaignResult run(const std::string& trigger, CampaignOptions options,
                     const std::string& name = "out") {
    options.folder = scratch_ / name;
    StandIn target(trigger, options.jobs == 1 ? &seen_ : nullptr);
    seen_.clear();
    return run_campaign(target, options);
  }

  support::ScratchFolder scratch_;
  std::vector<std::string> seen_;
};

constexpr const char* kCommon = " << ";
constexpr const char* kNever = "no program holds this";

TEST_F(Campaign, StoresAReducedFindingBeforeItAnnouncesIt) {
  std::vector<std::string> announced;
  const auto announce = [&](const triage::StoredFinding& finding) {
    announced.push_back(triage::load_finding(finding.folder).id);
  };
  const CampaignResult result =
      run(kCommon, {.seed = 1, .jobs = 2, .stop_after = 1, .on_finding = announce});

  ASSERT_THAT(result.findings, SizeIs(1));
  const triage::StoredFinding& finding = result.findings[0];
  EXPECT_THAT(announced, testing::ElementsAre(finding.id));
  const std::string repro = support::read_file(finding.repro());
  EXPECT_THAT(repro, HasSubstr(kCommon));
  EXPECT_LT(repro.size() * 4, support::read_file(finding.folder / "original.php").size());
  const auto test = harness::Phpt::parse(support::read_file(finding.folder / "repro.phpt"), "test");
  EXPECT_EQ(test.subject().script, repro + "?>\n");

  const auto json = nlohmann::json::parse(support::read_file(finding.folder / "finding.json"));
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["actual"]["output"], "```\x1B[31m\\xFF wrong\n");
  const std::string report = support::read_file(finding.folder / "report.md");
  EXPECT_THAT(report, HasSubstr("````\n```\\x1B[31m\\xFF wrong\n````\n"));
  EXPECT_THAT(report, HasSubstr("says nothing about PHP"));
}

TEST_F(Campaign, ResumesWhereItStopped) {
  run(kNever, {.seed = 5, .guided = false, .runs = 20}, "whole");
  const std::vector<std::string> whole = seen_;
  run(kNever, {.seed = 5, .guided = false, .runs = 12});
  const CampaignResult resumed = run(kNever, {.guided = false, .runs = 8});
  EXPECT_EQ(seen_, std::vector(whole.begin() + 12, whole.end()));
  EXPECT_EQ(resumed.status.run.programs, 8U);
  EXPECT_EQ(resumed.status.total.programs, 20U);
}

TEST_F(Campaign, ShardsShareOutTheProgramsOfASeed) {
  run(kNever, {.seed = 5, .guided = false, .runs = 12}, "whole");
  const std::vector<std::string> whole = seen_;
  std::vector<std::string> parts;
  for (unsigned index = 0; index < 3; ++index) {
    run(kNever, {.seed = 5, .shard = {index, 3}, .guided = false, .runs = 4},
        std::to_string(index));
    parts.insert(parts.end(), seen_.begin(), seen_.end());
  }
  EXPECT_THAT(parts, testing::UnorderedElementsAreArray(whole));
}

TEST_F(Campaign, KeepsProgramsThatShowSomethingNewAndMutatesOnlyTheUsersOwn) {
  const Status first = run(kNever, {.seed = 1, .runs = 300}).status;
  EXPECT_EQ(first.corpus, first.features);
  EXPECT_EQ(first.run.mutants, 0U);
  const Status resumed = run(kNever, {.runs = 0}).status;
  EXPECT_EQ(resumed.corpus, first.corpus);
  EXPECT_EQ(resumed.features, first.features);

  scratch_.put("out/corpus/mine.php", "<?php for ($i = 0; $i < 9; $i++) { echo 'mine', $i + 1; }");
  EXPECT_GT(run(kNever, {.runs = 50}).status.run.mutants, 5U);
  EXPECT_THAT(seen_, testing::Contains(HasSubstr("'mine'")));

  const Status unguided = run(kNever, {.seed = 1, .guided = false, .runs = 300}, "blind").status;
  EXPECT_EQ(unguided.corpus + unguided.run.mutants, 0U);
}

TEST_F(Campaign, RepeatsAndKnownBugsAreCountedAndNotReported) {
  const std::string trigger = "function ";
  const CampaignResult first = run(trigger, {.seed = 1, .stop_after = 1});
  ASSERT_THAT(first.findings, SizeIs(1));

  const CampaignResult again =
      run(trigger, {.seed = 1, .known = {scratch_ / "out"}, .runs = 1}, "other");
  EXPECT_EQ(again.status.run.known, 1U);
  EXPECT_THAT(again.findings, testing::IsEmpty());

  const fs::path plain = scratch_.put("bug.php", "<?php function f() {} echo 1 ^ 2;");
  EXPECT_EQ(run(trigger, {.seed = 1, .known = {plain}, .runs = 1}, "third").status.run.known, 1U);

  fs::remove(scratch_ / "out/stats.json");
  const CampaignResult repeated = run(trigger, {.seed = 1, .runs = 1});
  EXPECT_EQ(repeated.status.new_findings, 0U);
  EXPECT_EQ(triage::load_finding(first.findings[0].folder).hits, 2U);
}

TEST_F(Campaign, SeedsBecomeHotPrograms) {
  run(kNever, {.seed = 1, .seeds = {{"mine.php", {"<?php echo 'mine';"}}}, .runs = 5});
  EXPECT_THAT(seen_, testing::Contains(testing::AllOf(HasSubstr("'mine'"), HasSubstr("for ("))));
}

TEST_F(Campaign, RefusesAFolderThatItCannotGoOnWith) {
  const auto resume = [&] { run(kNever, {.runs = 1}); };
  {
    const CampaignFolder held(
        scratch_ / "out", [](const std::string&) {}, CampaignFolder::Access::Hold);
    EXPECT_THAT(resume, ThrowsMessage<support::Error>(HasSubstr("another campaign")));
  }
  for (const auto& [stats, complaint] : std::vector<std::pair<std::string, std::string>>{
           {R"({"format": 2})", "has format 2"},
           {R"({"format": 1, "target": {"is_php": true, "name": "PHP 8.5.9"}})", "on PHP 8.5.9"}}) {
    scratch_.put("out/stats.json", stats);
    EXPECT_THAT(resume, ThrowsMessage<support::Error>(HasSubstr(complaint)));
    EXPECT_EQ(support::read_file(scratch_ / "out/stats.json"), stats);
  }
}

TEST_F(Campaign, RefusesATargetWithoutAJit) {
  StandIn target(kNever);
  target.about.info.jit_problem = "it has no JIT";
  EXPECT_THAT([&] { run_campaign(target, {.folder = scratch_ / "out"}); },
              ThrowsMessage<support::Error>(HasSubstr("no JIT")));
}

// This is what the first release wrote, and every later one has to read it.
TEST_F(Campaign, ReadsFormatOne) {
  support::write_file(scratch_ / "out/stats.json", R"({"format": 1, "programs": 70, "seconds": 1.5,
      "target": {"is_php": false, "name": "the built-in engine"}, "from the future": 1,
      "streams": [{"seed": "18446744073709551615", "shard": 0, "shards": 1, "next": 70}],
      "history": [{"seconds": 1.5, "programs": 70, "features": 9, "findings": 1}]})");
  support::write_file(scratch_ / "out/findings/output-1/repro.php", "<?php echo 1 << 2;");
  support::write_file(scratch_ / "out/findings/output-1/finding.json", R"({"format": 1,
      "id": "output-1", "kind": "output", "mode": "tracing", "hits": 3, "ini": {"hot_loop": "2"},
      "signature": {"version": 0, "text": "out of date"},
      "target": {"is_php": false, "name": "the built-in engine"}})");
  const CampaignResult result = run(kNever, {.runs = 1});
  EXPECT_EQ(result.status.total.programs, 71U);
  EXPECT_EQ(result.status.seed, 18446744073709551615U);
  ASSERT_THAT(result.findings, SizeIs(1));
  EXPECT_EQ(result.findings[0].id, "output-1");
  EXPECT_EQ(result.findings[0].title, "out of date");
  EXPECT_EQ(result.findings[0].hits, 3U);
}

TEST_F(Campaign, HitsThatWereLeftOverAreReducedNextTime) {
  scratch_.put("out/hits/0123456789abcdef.phpt",
               "--TEST--\nx\n--FILE--\n<?php echo 1, 'left over';\n");
  const CampaignResult result = run("left over", {.seed = 1, .runs = 1});
  EXPECT_THAT(result.findings, SizeIs(1));
  EXPECT_TRUE(fs::is_empty(scratch_ / "out/hits"));
}

TEST_F(Campaign, EveryHitOfABurstIsOnDiskAndIsTakenUpLater) {
  const Status burst = run("<?php", {.seed = 1, .reduces = false, .runs = 230}).status;
  const triage::HitStore hits(scratch_ / "out");
  EXPECT_EQ(burst.run.hits, 230U);
  EXPECT_EQ(burst.waiting, 230U);

  // They no longer diverge on the build that found them.
  EXPECT_EQ(run(kNever, {.runs = 40}).status.waiting, 0U);
  EXPECT_THAT(hits.list(triage::HitStore::Place::Refuted), SizeIs(230));
}

TEST_F(Campaign, OnlyItsOwnBuildRefutesAHitAndAnyBuildConfirmsIt) {
  const std::size_t hits = run(kCommon, {.seed = 1, .reduces = false, .runs = 20}).status.waiting;
  ASSERT_GT(hits, 0U);
  std::string notes;
  const auto on_rebuilt = [&](const std::string& trigger) {
    StandIn rebuilt(trigger);
    rebuilt.about.info.build_id = "another";
    return run_campaign(rebuilt, {.folder = scratch_ / "out",
                                  .runs = 1,
                                  .on_note = [&](const std::string& note) { notes += note; }});
  };
  const Status fixed = on_rebuilt(kNever).status;
  EXPECT_EQ(fixed.waiting, hits);
  EXPECT_EQ(fixed.for_other_targets, hits);
  EXPECT_THAT(notes, HasSubstr("cannot judge"));

  const CampaignResult broken = on_rebuilt(kCommon);
  ASSERT_THAT(broken.findings, testing::Not(testing::IsEmpty()));
  const auto json =
      nlohmann::json::parse(support::read_file(broken.findings[0].folder / "finding.json"));
  EXPECT_NE(json["origin"]["seed"], "0");
}

TEST(Planner, GivesEachShardItsBatchesAndNoExpressionTwice) {
  Planner planner(Profile::for_php(805), {}, {});
  std::set<std::pair<int, std::uint64_t>> starts;
  std::set<std::uint64_t> shards;
  for (std::uint64_t position = 0; position < 41 * tuning::kTurnsPerBatch; ++position) {
    const Plan plan = planner.plan({.seed = position, .campaign = 7, .position = position});
    if (plan.source != Source::Sweep) continue;
    starts.emplace(plan.operators, plan.first_number / tuning::kFunctionsInBatch);
    shards.insert(position % 4);
  }
  EXPECT_THAT(starts, SizeIs(40));
  EXPECT_THAT(shards, SizeIs(4));
}

TEST(Models, GiveMostSiblingsToWhatFewestProgramsReach) {
  Models models({.blocks = {1, 2}});
  support::Random random(1);
  EXPECT_EQ(models.draw(random), nullptr);
  for (int count = 0; count < 200; ++count) models.note({.blocks = {1, 3}}, {.forms = {10}});
  models.note({.blocks = {2}}, {.forms = {20}});
  int for_rare = 0;
  for (int count = 0; count < 50; ++count) for_rare += models.draw(random)->forms[0] == 20 ? 1 : 0;
  EXPECT_GT(for_rare, 40);
}

TEST(Models, StopWatchingABlockThatProvesCommon) {
  Models models({.blocks = {1, 2}});
  for (std::size_t count = 0; count < tuning::kSignalsForAim; ++count)
    models.note({.blocks = {1}}, {});
  EXPECT_THAT(models.watched(), testing::ElementsAre(2));
}

TEST(Aim, TakesTheBlocksThatHoldSomeLines) {
  const std::vector<harness::SourceLine> lines = {{"ir/fold.h", 5},
                                                  {"ir/fold.h", 9},
                                                  {"ir/unfold.h", 10},
                                                  {"ir/fold.h", 12},
                                                  {"ir/fold.h", 20}};
  EXPECT_THAT(blocks_at("fold.h:10-12", lines), testing::ElementsAre(1, 3));
  EXPECT_THAT(blocks_at("php-src/ir/fold.h:20", lines), testing::ElementsAre(4));
  EXPECT_THAT(blocks_at("fold.h:999", lines), testing::IsEmpty());
  EXPECT_THAT(blocks_at("fold.h", lines), SizeIs(4));
  EXPECT_THAT([&] { blocks_at("fold.h:9-x", lines); },
              ThrowsMessage<support::Error>(HasSubstr("FIRST-LAST")));
}

TEST(Pruning, KeepsTheShortProgramsThatShowEveryFeatureAndAUsersOwn) {
  std::vector<CorpusEntry> corpus = {{"a", {1}},
                                     {"bb", {2, 3}},
                                     {"long, and adds nothing", {1, 2}},
                                     {"long, but alone with 4", {3, 4}},
                                     {"a user's own", {}}};
  const auto has_source = [](const char* source) {
    return testing::Field(&CorpusEntry::source, source);
  };
  EXPECT_THAT(prune(corpus), testing::ElementsAre(has_source("long, and adds nothing")));
  EXPECT_THAT(corpus, SizeIs(4));
}

}  // namespace
}  // namespace offtrace::fuzz
