#include "triage/pipeline/pipeline.h"

#include <gmock/gmock.h>

#include <set>

#include "tests/common/pretend_compiler.h"

namespace offtrace::triage {
namespace {

using enum Disposition::Kind;
using Place = HitStore::Place;
using testing::SizeIs;
using tests::PretendCompiler;

class Driver : public testing::Test {
 protected:
  Pipeline open(PipelineOptions options = {}) {
    options.folder = folder.path();
    options.ordinary_program = [](std::uint64_t) { return harness::Subject("e"); };
    return {{&target}, options};
  }

  Hit hit_of(const StoredHit& stored, HitOptions options = {}) {
    return {target, stored, glance_at(stored, target, {}), std::move(options)};
  }

  Disposition process(Pipeline& pipeline, const std::string& script, HitOptions options = {}) {
    Hit hit = hit_of({.subject = script}, std::move(options));
    return pipeline.process(hit);
  }

  std::vector<std::filesystem::path> hits_in(Place place) const {
    return HitStore(folder.path()).list(place);
  }

  support::ScratchFolder folder;
  PretendCompiler target{{"ab", "xy"}};
};

TEST_F(Driver, ReducesAHitUntilItsCauseCanBeRecognised) {
  Pipeline pipeline = open();
  const Disposition first = process(pipeline, "eab");
  EXPECT_EQ(first.kind, New);
  EXPECT_FALSE(process(pipeline, "abe").was_recognised);
  const Disposition third = process(pipeline, "aeb");
  EXPECT_TRUE(third.was_recognised);
  EXPECT_EQ(third.name, first.name);
  EXPECT_EQ(process(pipeline, "exy").kind, New);
  EXPECT_THAT(hits_in(Place::Reduced), SizeIs(3));
  EXPECT_THAT(hits_in(Place::Explained), SizeIs(1));
  EXPECT_THAT(hits_in(Place::Waiting), SizeIs(0));
}

TEST_F(Driver, LetsALookalikeWaitIfAskedAndRecognisesItOnceItsCauseIsSure) {
  Pipeline pipeline = open();
  const std::string name = process(pipeline, "eab").name;
  EXPECT_EQ(process(pipeline, "exy", {.lookalike_waits = true}).kind, New);
  EXPECT_EQ(process(pipeline, "abe", {.lookalike_waits = true}).kind, Lookalike);
  const StoredHit waiting = StoredHit::load(hits_in(Place::Waiting).at(0));
  EXPECT_TRUE(waiting.is_lookalike);
  EXPECT_EQ(waiting.fate, name);
  EXPECT_EQ(pipeline.findings().front().hits, 1U);

  process(pipeline, "aeb");
  Hit again = hit_of(waiting, {.lookalike_waits = true});
  EXPECT_TRUE(pipeline.process(again).was_recognised);
  EXPECT_THAT(hits_in(Place::Waiting), SizeIs(0));
}

// The second bug shows once the mask has gone, in a program that is smaller than any with the
// first.
TEST_F(Driver, FilesAHitUnderItsOwnCauseThoughItsReductionMeetsAnother) {
  target = PretendCompiler({"QRTU", "Z"});
  for (const char* script : {" <?php Z(); M(); Q(R(T(U())));", " <?php Z(); Q(R(T(U(M()))));",
                             " <?php M(); Q(R(T(U()))); Z();"}) {
    folder.clear();
    Pipeline pipeline = open();
    const StoredFinding finding = process(pipeline, script).finding.value();
    EXPECT_THAT(support::read_file(finding.repro()), testing::HasSubstr("Q(")) << script;
  }
}

TEST_F(Driver, OnASlowBuildFilesAFindingFirstAndSeeksItsFlipsLater) {
  target.slow_down();
  std::set<Step> steps;
  const Progress note = [&](Step step) { steps.insert(step); };
  std::filesystem::path report;
  {
    Pipeline pipeline = open();
    report = process(pipeline, "eab", {.on_progress = note}).finding.value().folder / "report.md";
    EXPECT_FALSE(process(pipeline, "abe", {.on_progress = note}).was_recognised);
  }
  EXPECT_THAT(steps, testing::Contains(Step::Reducing));
  EXPECT_THAT(steps,
              testing::Not(testing::Contains(testing::AnyOf(Step::Profiling, Step::SeekingFlips))));
  EXPECT_THAT(support::read_file(report), testing::Not(testing::HasSubstr("Where to look")));

  Pipeline later = open();
  while (later.seek_put_off_flips(target, note)) continue;
  EXPECT_THAT(support::read_file(report), testing::HasSubstr("Where to look"));
  Pipeline last = open();
  EXPECT_FALSE(last.seek_put_off_flips(target, note));
  ASSERT_THAT(last.findings(), SizeIs(1));
  EXPECT_THAT(last.findings().front().suspects, testing::Not(testing::IsEmpty()));
  EXPECT_TRUE(process(last, "aeb").was_recognised);
}

// The other hit is taken from inside a step of the first, which would wait for ever for any lock
// that the step held.
TEST_F(Driver, TakesInWhatAnotherJobHasFiledAtAnyStep) {
  int steps = 0;
  {
    Pipeline counting({&target},
                      {.ordinary_program = [](std::uint64_t) { return harness::Subject("e"); }});
    process(counting, "exy");
    process(counting, "eab", {.on_progress = [&](Step) { ++steps; }});
  }
  ASSERT_GT(steps, 2);
  for (const int step : {1, steps / 2, steps}) {
    folder.clear();
    Pipeline pipeline = open();
    process(pipeline, "exy");
    int taken = 0;
    const auto overtake = [&](Step) {
      if (++taken == step) process(pipeline, "abe");
    };
    EXPECT_EQ(process(pipeline, "eab", {.on_progress = overtake}).kind, Repeat) << step;
    EXPECT_THAT(pipeline.findings(), SizeIs(2));
  }
}

TEST_F(Driver, ExcusesOnlyWhatTheBaselineGetsWrongToo) {
  Pipeline pipeline = open();
  PretendCompiler baseline({"ab"});
  EXPECT_EQ(process(pipeline, "eab", {.baseline = &baseline}).kind, Inherited);
  EXPECT_EQ(process(pipeline, "exy", {.baseline = &baseline}).kind, New);
  EXPECT_THAT(hits_in(Place::Explained), SizeIs(1));
}

TEST_F(Driver, DoesNotTakeWhatThePreviousBuildGotRightForAnOldBugBesideIt) {
  target = PretendCompiler({"ab", "bc"});
  target.set_build_id("tonight");
  PretendCompiler previous({"ab"});
  Pipeline pipeline = open();
  const auto on_both = [&](const char* script) {
    return process(pipeline, script, {.previous = &previous});
  };
  EXPECT_FALSE(on_both("eab").finding.value().is_introduced);
  EXPECT_EQ(on_both("bae").kind, Repeat);
  const Disposition brought = on_both("ebc");
  EXPECT_TRUE(brought.finding.value().is_introduced);
  EXPECT_EQ(on_both("cbe").name, brought.name);

  target.set_build_id("tomorrow");
  Pipeline later = open();
  later.prepare();
  EXPECT_THAT(later.findings(),
              testing::Each(testing::Field(&StoredFinding::is_introduced, false)));
  EXPECT_THAT(later.findings(), SizeIs(2));
}

TEST_F(Driver, KeepsWhatItHasLearntOfAKnownCause) {
  const std::filesystem::path known = folder.put("reported/bug.php", "eab");
  {
    Pipeline pipeline = open({.known = {known}});
    EXPECT_FALSE(process(pipeline, "abe").was_recognised);
  }
  Pipeline later = open({.known = {known}});
  const Disposition repeat = process(later, "aeb");
  EXPECT_EQ(repeat.kind, Known);
  EXPECT_TRUE(repeat.was_recognised);
}

TEST_F(Driver, SeeksTheFlipsOfNoKnownProgramThatAHitsFlipsLeaveWrong) {
  Pipeline pipeline = open({.known = {folder.put("reported/bug.php", "exy")}});
  int steps = 0;
  const Progress count = [&](Step step) { steps += step == Step::SeekingFlips ? 1 : 0; };
  EXPECT_EQ(process(pipeline, "eab", {.on_progress = count}).kind, New);
  const int of_one_search = std::exchange(steps, 0);
  EXPECT_EQ(process(pipeline, "xye", {.on_progress = count}).kind, Known);
  EXPECT_EQ(steps, 2 * of_one_search);
}

TEST_F(Driver, UpdatesTheReportAsMoreProgramsNarrowItsSuspects) {
  target = PretendCompiler({"abz", "abc"});
  Pipeline pipeline = open();
  const std::filesystem::path report =
      process(pipeline, "eabz").finding.value().folder / "report.md";
  EXPECT_THAT(support::read_file(report), testing::HasSubstr("; see in\\_z\n"));
  support::write_file(report, support::read_file(report) + "My notes.\n");
  process(pipeline, "eabc");
  EXPECT_THAT(support::read_file(report), testing::AllOf(testing::HasSubstr("; see in\\_b\n"),
                                                         testing::EndsWith("My notes.\n")));
  EXPECT_EQ(open().findings().front().suspects.front().place.function, "in_b");
}

TEST_F(Driver, LeavesAHitWaitingOnceThereAreEnoughFindings) {
  Pipeline pipeline = open({.most_new_findings = 1});
  EXPECT_EQ(process(pipeline, "eab").kind, New);
  EXPECT_EQ(process(pipeline, "exy").kind, Surplus);
  EXPECT_THAT(pipeline.findings(), SizeIs(1));
  EXPECT_THAT(hits_in(Place::Waiting), SizeIs(1));
}

TEST_F(Driver, LetsOnlyItsOwnBuildRefuteAHit) {
  const auto kept =
      HitStore(folder.path()).keep(target.profile(), {{"e"}, {harness::Mode::Tracing}}, {"input"});
  Pipeline pipeline = open();
  StoredHit stored = StoredHit::load(kept.file);
  Hit own = hit_of(stored);
  stored.build_id = "another";
  Hit foreign = hit_of(stored);
  EXPECT_EQ(pipeline.process(foreign).kind, Unjudged);
  EXPECT_THAT(hits_in(Place::Waiting), SizeIs(1));
  EXPECT_EQ(pipeline.process(own).kind, Refuted);
  EXPECT_THAT(hits_in(Place::Refuted), SizeIs(1));
}

TEST_F(Driver, LetsALookalikeGoOnceALaterBuildGetsItRight) {
  Pipeline pipeline = open();
  process(pipeline, "eab");
  process(pipeline, "abe", {.lookalike_waits = true});
  target = PretendCompiler({"xy"});
  target.set_build_id("fixed");
  Hit hit = hit_of(StoredHit::load(hits_in(Place::Waiting).at(0)));
  EXPECT_EQ(open().process(hit).kind, Refuted);
  EXPECT_THAT(hits_in(Place::Waiting), SizeIs(0));
}

TEST_F(Driver, KnowsAnEarlierHitHoweverItsPathIsSpelled) {
  const auto kept = HitStore(folder.path())
                        .keep(target.profile(), {{"eab"}, {harness::Mode::Tracing}}, {"input"});
  EXPECT_TRUE(
      open().is_from_earlier_run(StoredHit::load(folder / "./hits" / kept.file.filename())));
}

TEST_F(Driver, DoesNotReduceWhatIsLeftOfAnApplicationAgain) {
  const harness::Subject subject("eab and more");
  const harness::Judgement judgement = harness::Oracle(target, {}).judge(subject);
  Hit hit(target, {.best = {subject, judgement.failing().configuration}, .judgement = judgement},
          {});
  EXPECT_EQ(support::read_file(open().process(hit).finding.value().repro()), subject.script);
}

}  // namespace
}  // namespace offtrace::triage
