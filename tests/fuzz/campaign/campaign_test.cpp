// Campaigns on a stand-in target whose bug is known, and the parts that steer them.
#include "fuzz/campaign/campaign.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "fuzz/campaign/block_watch.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/generator/wild/grammar.h"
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

TEST_F(Campaign, KeepsAndMutatesProgramsThatShowSomethingNew) {
  const Status first = run(kNever, {.seed = 1, .runs = 300}).status;
  EXPECT_EQ(first.corpus, first.features);
  EXPECT_GT(first.run.mutants, 20U);
  const Status resumed = run(kNever, {.runs = 0}).status;
  EXPECT_EQ(resumed.corpus, first.corpus);
  EXPECT_EQ(resumed.features, first.features);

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

TEST(Planner, MovesTowardFeaturesThatPay) {
  constexpr auto kGoto = static_cast<std::size_t>(Feature::Goto);
  const Profile profile = Profile::for_engine();
  Planner planner(profile, true, {}, {});
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Candidate candidate = carry_out(planner.plan(seed));
    planner.reward(candidate, 0, candidate.ingredients.value().features[kGoto] ? 1 : 0);
  }
  const FeatureChances steered = planner.plan(0).profile.chances;
  EXPECT_GE(steered[kGoto], 2 * profile.chances[kGoto]);
  EXPECT_EQ(steered[static_cast<std::size_t>(Feature::Generators)], 0);
}

TEST(Planner, MovesTowardFormsThatPay) {
  const std::size_t form = wild::grammar().symbols.at("policy").forms.back();
  Planner planner(Profile::for_php(805), true, {}, {});
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const Candidate candidate = carry_out(planner.plan(seed));
    planner.reward(candidate, 0,
                   std::ranges::binary_search(candidate.ingredients.value().forms, form) ? 1 : 0.1);
  }
  EXPECT_GT(planner.plan(0).profile.weight_of_form(form), 200);
}

TEST(Planner, GivesAFavouriteSiblingsThatShareMostOfItsForms) {
  Planner planner(Profile::for_php(805), true, {}, {});
  Candidate favourite;
  for (std::uint64_t seed = 0; !favourite.ingredients || favourite.ingredients->forms.size() < 80;)
    favourite = carry_out(planner.plan(seed++));
  const Ingredients model = favourite.ingredients.value();
  planner.add_favourite(favourite);

  std::size_t siblings = 0;
  for (std::uint64_t seed = 1000; seed < 1030; ++seed) {
    const Candidate candidate = carry_out(planner.plan(seed));
    if (!candidate.is_sibling) continue;
    ++siblings;
    const auto& [features, forms] = candidate.ingredients.value();
    EXPECT_EQ(features & model.features, model.features);
    EXPECT_GT(
        std::ranges::count_if(
            forms, [&](std::size_t form) { return std::ranges::binary_search(model.forms, form); }),
        forms.size() / 2);
    EXPECT_NE(candidate.subject.script, favourite.subject.script);
  }
  EXPECT_EQ(siblings, tuning::kSiblings);
}

TEST(BlockWatch, WatchesABlockUntilItIsCommonAndInTheCorpus) {
  StandIn target(kNever);
  const Aim none({}, target);
  BlockWatch watch({"build", "PHP", {{"f", 3}}, std::vector(3, false), std::vector(3, false)}, none,
                   /*guides=*/true);
  EXPECT_EQ(watch.count({0, 1}).anywhere.first_reached, 2U);
  watch.add_to_corpus({0});
  const BlockWatch::News again = watch.count({0, 1}).anywhere;
  EXPECT_EQ(again.first_reached, 0U);
  EXPECT_EQ(again.lacking_in_corpus, 1U);
  EXPECT_THAT(*watch.wanted(), testing::ElementsAre(0, 1, 2));
  for (std::uint32_t more = 0; more < tuning::kProgramsWhileRare; ++more) watch.count({0, 1});
  EXPECT_THAT(*watch.wanted(), testing::ElementsAre(1, 2));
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
