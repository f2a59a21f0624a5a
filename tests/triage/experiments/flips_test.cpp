#include "triage/grouping/flips.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "tests/common/pretend_compiler.h"
#include "triage/experiments/flip_tester.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using testing::ElementsAre;

using tests::PretendCompiler;
using tests::with_flips;

// Every program takes `e`, and a fifth take `q`.
harness::Subject ordinary(std::uint64_t seed) {
  return {seed % 5 == 0 ? "eqN" : "e"};
}

Flips flips_of(
    const std::string& bug, const std::string& letters, const BuildCache& cache = {},
    const std::function<void()>& on_profile = [] {}) {
  PretendCompiler target({bug});
  FlipTester tester(target, {letters}, harness::Oracle(target, {}).judge({letters}));
  return find_flips(target, tester, BranchProfile(target, ordinary, cache, 1, on_profile), [] {});
}

std::string letters_of(const std::vector<Flip>& flips) {
  std::string letters;
  for (const Flip& flip : flips) letters += flip.edge;
  return letters;
}

TEST(Flips, AreTheEdgesThatTheBugNeedsTheRarestAndThenTheLastFirst) {
  const Flips flips = flips_of("abq", "eabqy");
  EXPECT_EQ(letters_of(flips.found), "baq");
  EXPECT_DOUBLE_EQ(flips.found.back().share, 0.2);
  EXPECT_EQ(letters_of(flips.best()), "ba");
}

TEST(Flips, LeaveOutWhatAllProgramsTakeOrNeed) {
  EXPECT_EQ(letters_of(flips_of("eNx", "eNx!").found), "x");
}

TEST(Flips, LeaveOutWhatOnlyMakesTheJitGiveUp) {
  EXPECT_EQ(letters_of(flips_of("Gx", "eGx").found), "x");
}

TEST(Flips, ThatCostATraceAreNotAmongTheBest) {
  const Flips flips = flips_of("Sa", "eSa");
  EXPECT_EQ(letters_of(flips.found), "aS");
  EXPECT_EQ(letters_of(flips.best()), "a");
  EXPECT_TRUE(flips.found.back().compiles_less);
}

TEST(Flips, HaveNearMissesThatChangeTheResultWithoutMendingIt) {
  const Flips flips = flips_of("e", "eNy");
  EXPECT_EQ(letters_of(flips.found), "");
  EXPECT_EQ(letters_of(flips.near_misses), "N");
}

TEST(Flips, AreTheSameWithAProfileFromTheCacheOrWithADamagedOne) {
  const support::ScratchFolder folder;
  const BuildCache cache(folder.path(), PretendCompiler({}).profile());
  int steps = 0;
  const Flips first = flips_of("qNx", "eqNx!", cache, [&] { ++steps; });
  ASSERT_GT(std::exchange(steps, 0), 0);
  EXPECT_EQ(flips_of("qNx", "eqNx!", cache, [&] { ++steps; }), first);
  EXPECT_EQ(steps, 0);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file()) support::write_file(entry.path(), R"({"format": 1, "uses": [1]})");
  }
  EXPECT_EQ(flips_of("qNx", "eqNx!", cache), first);
}

TEST(Flips, AreTheSameWithAProfileOfOnlyTheirOwnEdges) {
  const support::ScratchFolder folder;
  PretendCompiler target({"qNx", "ab"});
  const BuildCache cache(folder.path(), target.profile());
  int steps = 0;
  const auto flips_by_own_profile = [&](const std::string& letters) {
    FlipTester tester(target, {letters}, harness::Oracle(target, {}).judge({letters}));
    const BranchProfile profile(
        target, ordinary, cache, 1, [&] { ++steps; }, &tester.reproducer());
    EXPECT_LT(profile.uncommon().size(), letters.size());
    return find_flips(target, tester, profile, [] {});
  };
  EXPECT_EQ(flips_by_own_profile("eab"), flips_of("ab", "eab"));
  EXPECT_EQ(flips_by_own_profile("eqNx!"), flips_of("qNx", "eqNx!"));
  steps = 0;
  EXPECT_EQ(flips_by_own_profile("eab"), flips_of("ab", "eab"));
  EXPECT_EQ(steps, 0);
  // The whole profile is filled in from those parts.
  EXPECT_EQ(flips_of("qy", "eqy", cache), flips_of("qy", "eqy"));
}

std::vector<std::string> cover_of(const std::vector<std::string>& programs) {
  std::vector<Fingerprint> rows;
  rows.reserve(programs.size());
  for (const std::string& letters : programs) rows.push_back(with_flips(letters).flips.found);
  std::vector<std::string> letters;
  for (const Fingerprint& fingerprint : cover(rows)) letters.push_back(letters_of(fingerprint));
  return letters;
}

TEST(Cover, IsWhatAllOfACausesProgramsShare) {
  EXPECT_THAT(cover_of({"uab", "", "vwab", "abx"}), ElementsAre("ab"));
}

TEST(Cover, GivesEachTwinOfAMistakeItsOwnFingerprint) {
  EXPECT_THAT(cover_of({"ai", "ou", "aj", "ov", "ouw"}), ElementsAre("o", "a"));
}

}  // namespace
}  // namespace offtrace::triage
