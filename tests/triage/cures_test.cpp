#include "triage/cures/cures.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "tests/common/pretend_compiler.h"
#include "triage/cures/search.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using testing::ElementsAre;

using tests::cured_by;
using tests::edge_for;
using tests::PretendCompiler;

// Every program takes `e`, and a quarter take `q`.
const std::vector<harness::Subject> kOrdinary = {{"eqN"}, {"eI"}, {"eI"}, {"e"}};

Cures cures_of(
    const std::string& bug, const std::string& letters, const BuildCache& cache = {},
    const std::function<void()>& on_survey = [] {}) {
  PretendCompiler target({bug});
  Specimen specimen(target, {letters}, harness::Oracle(target, {}).judge({letters}));
  return find_cures(target, specimen, Survey(target, kOrdinary, /*hash=*/0, cache, 1, on_survey),
                    [] {});
}

TEST(Cures, AreTheEdgesThatTheBugNeedsTheLastFirst) {
  const Cures cures = cures_of("qx", "eqxy");
  EXPECT_THAT(cures.found, ElementsAre(Cure{edge_for('x'), 0}, Cure{edge_for('q'), 0.25}));
  EXPECT_THAT(cures.in_vain, ElementsAre(edge_for('y')));
}

TEST(Cures, LeaveOutWhatAllProgramsTakeOrNeedAndWhatTheInterpreterDoes) {
  EXPECT_THAT(cures_of("eINx", "eINx!").found, ElementsAre(Cure{edge_for('x'), 0}));
}

TEST(Cures, AreTheSameWithASurveyFromTheCacheOrWithADamagedOne) {
  const support::ScratchFolder folder;
  const BuildCache cache(folder.path(), PretendCompiler({}).profile());
  int steps = 0;
  const Cures first = cures_of("qNx", "eqNx!", cache, [&] { ++steps; });
  ASSERT_GT(std::exchange(steps, 0), 0);
  EXPECT_EQ(cures_of("qNx", "eqNx!", cache, [&] { ++steps; }), first);
  EXPECT_EQ(steps, 0);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file()) support::write_file(entry.path(), R"({"format": 1, "uses": [1]})");
  }
  EXPECT_EQ(cures_of("qNx", "eqNx!", cache), first);
}

TEST(Cures, ThatComeLastCountMost) {
  const Cures known = cured_by("abcdefgh").cures;
  EXPECT_GT(likeness(known, cured_by("abcdwxyz").cures), 0.8);
  EXPECT_LT(likeness(known, cured_by("wxyzefgh").cures), tuning::kSameCures);
}

TEST(Cures, CountAgainstMoreWhereTheyWereTriedInVain) {
  const Cures known = cured_by("abcd").cures;
  Cures other = cured_by("cd").cures;
  const double untried = likeness(known, other);
  other.in_vain = {edge_for('a'), edge_for('b')};
  EXPECT_LT(likeness(known, other), untried);
}

TEST(Fix, IsWhatCuresAllOfACausesProgramsAndIsProvenByTheThird) {
  const Cures one = cured_by("uab").cures;
  const Cures two = cured_by("vwab").cures;
  const Cures three = cured_by("abx").cures;
  const Fix fix = find_fixes({&one, &two}).front();
  EXPECT_THAT(fix.edges, ElementsAre(edge_for('a'), edge_for('b')));
  EXPECT_FALSE(fix.is_proven);
  EXPECT_FALSE(fix.cures(cured_by("az").cures));
  EXPECT_TRUE(find_fixes({&one, &two, &three}).front().is_proven);
}

TEST(Fix, EachTwinOfAMistakeHasItsOwn) {
  const Cures ors = cured_by("ouvwxyz").cures;
  const Cures ands = cured_by("aijklmz").cures;
  const std::vector<Fix> fixes = find_fixes({&ors, &ands, &ors, &ands, &ors});
  ASSERT_EQ(fixes.size(), 3U);
  EXPECT_THAT(fixes[0].edges, ElementsAre(edge_for('z')));
  EXPECT_TRUE(fixes[1].cures(ors) && !fixes[1].cures(ands));
  EXPECT_TRUE(fixes[2].cures(ands) && !fixes[2].cures(ors));
}

}  // namespace
}  // namespace offtrace::triage
