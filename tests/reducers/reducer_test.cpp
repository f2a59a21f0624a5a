// Whole reductions: what holds whatever the passes do.
#include "reducers/reducer.h"

#include <gmock/gmock.h>

#include <mutex>
#include <set>

#include "reducers/same_bug.h"
#include "tests/common/pretend_compiler.h"
#include "tests/common/pretend_target.h"
#include "tests/reducers/predicates.h"

namespace offtrace::reducers {
namespace {

using testing::HasSubstr;
using testing::Not;
using tests::kCrash;
using tests::kFlood;
using tests::kRight;
using tests::kWrong;
using tests::PretendTarget;

const std::string kProgram = php(R"(
class Box {
  public $v;
  function __construct($v) { $this->v = $v; }
  function get() { return $this->v; }
}
function mix($a, $b) { $t = [$a, $b, 3]; if ($a > 1) { $t[0] = $a ^ $b; } return $t; }
$sum = 0;
for ($i = 0; $i < 9; $i++) { $box = new Box($i); $sum += mix($box->get(), 5)[0] % 7; }
echo md5(serialize($sum)), "\n";)");

TEST(Reducer, GivesTheSameResultForAnyNumberOfJobs) {
  Wanting predicate(text_has({"^", "%", "for"}));
  const std::string alone = reduce(predicate, {{kProgram}}).best.subject.script;
  EXPECT_LT(alone.size(), kProgram.size() / 3);
  for (const unsigned jobs : {2, 5}) {
    EXPECT_EQ(reduce(predicate, {{kProgram}}, {.jobs = jobs}).best.subject.script, alone);
  }
}

TEST(Reducer, NeverTestsAFailedCandidateAgain) {
  std::set<std::string> failed;
  Wanting predicate([&](const Reproducer& candidate) {
    const bool holds = text_has({"^", "new"})(candidate);
    EXPECT_TRUE(holds || failed.insert(candidate.subject.script).second);
    return holds;
  });
  reduce(predicate, {{kProgram}});
  EXPECT_GT(failed.size(), 10);
}

TEST(Reducer, FallsBackOnLinesAndTokensWithANote) {
  Wanting predicate(text_has({"<?php", "} keep {"}));
  const Reduction reduction = reduce(predicate, {{"<?php\necho 1;\n} keep { 2\necho 3;\n"}});
  EXPECT_EQ(reduction.tokens_after, 3);
  EXPECT_THAT(reduction.notes, testing::ElementsAre(HasSubstr("line 3 does not parse")));
}

Reduction reduce_on(harness::Target& target, const std::string& source,
                    const ReduceOptions& options = {}) {
  const harness::Judgement judgement = harness::Oracle(target, {}).judge({source});
  EXPECT_TRUE(judgement.diverges());
  return reduce(target, {source}, judgement, options);
}

TEST(SameBug, StaysOnItsBugAndSavesTheOther) {
  // The crash shows only once the class has gone.
  PretendTarget target([](std::string_view source, const harness::Configuration& configuration) {
    if (configuration.mode != harness::Mode::Tracing || !support::contains(source, "^"))
      return kRight;
    return support::contains(source, "class") ? kWrong : kCrash;
  });
  std::vector<OtherBug> other_bugs;
  const Reduction reduction = reduce_on(
      target, kProgram, {.on_other_bug = [&](const OtherBug& bug) { other_bugs.push_back(bug); }});
  EXPECT_EQ(reduction.judgement.kind, harness::Kind::Output);
  EXPECT_THAT(reduction.best.subject.script, HasSubstr("class"));
  ASSERT_EQ(other_bugs.size(), 1);
  EXPECT_EQ(other_bugs[0].judgement.kind, harness::Kind::Crash);
  EXPECT_THAT(other_bugs[0].subject.script, Not(HasSubstr("class")));
}

TEST(SameBug, DoesNotSlipIntoABugWhoseFlipsAreKnown) {
  tests::PretendCompiler target({"k", "abc"});
  const harness::Judgement judgement = harness::Oracle(target, {}).judge({"abck"});
  SameBug same_bug(target, {"abck"}, judgement, {}, 1);
  const auto holds = [&](const char* script) {
    return same_bug.holds({{script}, judgement.failing().configuration}, 0);
  };
  EXPECT_TRUE(holds("k"));
  same_bug.set_known_flips({tests::edge_for('k')});
  EXPECT_FALSE(holds("k"));
  EXPECT_FALSE(holds("abk"));
  EXPECT_TRUE(holds("abck"));
  EXPECT_TRUE(holds("abc"));
}

TEST(SameBug, LeavesRoomForAWrongRunThatPrintsFarMore) {
  PretendTarget target([](std::string_view source, const harness::Configuration& configuration) {
    return configuration.mode == harness::Mode::Tracing && support::contains(source, "^") ? kFlood
                                                                                          : kRight;
  });
  const Reduction reduction = reduce_on(target, kProgram);
  EXPECT_EQ(reduction.judgement.kind, harness::Kind::Output);
  EXPECT_LT(reduction.tokens_after, reduction.tokens_before / 5);
}

TEST(SameBug, NeverSpellsOutThePinnedProcessId) {
  struct WithId final : PretendTarget {
    using PretendTarget::PretendTarget;
    const harness::TargetProfile& profile() const override { return about; }
    harness::TargetProfile about{{.process_id = "4242"}};
  };
  WithId target([](std::string_view, const harness::Configuration&) { return kWrong; });
  const auto allows = [&](const std::string& original, const std::string& candidate) {
    const harness::Judgement judgement = harness::Oracle(target, {}).judge({php(original)});
    return SameBug(target, {php(original)}, judgement, {}, 1)
        .holds({{php(candidate)}, judgement.failing().configuration}, 0);
  };
  EXPECT_TRUE(allows("echo 4200 + 42;", "echo 4241;"));
  EXPECT_FALSE(allows("echo 4200 + 42;", "echo 4242;"));
  EXPECT_TRUE(allows("echo 4242, 1;", "echo 4242;"));
}

TEST(SameBug, AllowsNoNewWarning) {
  PretendTarget target([](std::string_view source, const harness::Configuration& configuration) {
    return configuration.mode == harness::Mode::Tracing && support::contains(source, "['k']")
               ? kWrong
               : kRight;
  });
  const Reduction reduction = reduce_on(target, php("$a = ['j' => 1, 'k' => 2]; echo $a['k'];"));
  EXPECT_THAT(reduction.best.subject.script, HasSubstr("'k' =>"));
  EXPECT_THAT(reduction.judgement.reference().output, Not(HasSubstr("Warning")));
}

}  // namespace
}  // namespace offtrace::reducers
