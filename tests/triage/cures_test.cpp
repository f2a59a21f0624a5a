#include "triage/cures/cures.h"

#include <gmock/gmock.h>

#include "tests/common/pretend_compiler.h"
#include "triage/causes/signature.h"
#include "triage/cures/search.h"

namespace offtrace::triage {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using tests::edge_for;
using tests::lettered;
using tests::PretendCompiler;

// Every program takes `e`, and a quarter take `q`.
const std::vector<harness::Subject> kOrdinary = {{"eqN"}, {"eI"}, {"eI"}, {"e"}};

Cures cures_of(const std::string& bug, const std::string& subject) {
  PretendCompiler target({bug});
  return find_cures(target, Specimen(target, lettered(subject)), Survey(target, kOrdinary), [] {});
}

TEST(Cures, AreTheEdgesThatTheBugNeeds) {
  EXPECT_THAT(cures_of("qx", "eqxy").shares,
              ElementsAre(Pair(edge_for('q'), 0.25), Pair(edge_for('x'), 0)));
}

TEST(Cures, LeaveOutWhatAllProgramsTakeOrNeedAndWhatTheInterpreterDoes) {
  EXPECT_THAT(cures_of("eINx", "eINx!").shares, ElementsAre(Pair(edge_for('x'), 0)));
}

TEST(Cures, OfAProgramThatIsRightAreNone) {
  EXPECT_THAT(cures_of("z", "eqx").shares, IsEmpty());
}

TEST(Cures, CanBeTriedOnAnotherProgram) {
  PretendCompiler target({"xy"});
  const Specimen specimen(target, lettered("xyz"));
  const std::vector<WeighedCure> cures = {
      {edge_for('w'), 0.4}, {edge_for('x'), 0.3}, {edge_for('y'), 0.2}, {edge_for('z'), 0.1}};
  EXPECT_THAT(cures_among(cures, 0.45, target, specimen),
              ElementsAre(edge_for('x'), edge_for('y')));
  EXPECT_THAT(cures_among(cures, 0.55, target, specimen), IsEmpty());
}

Signature cured_by(const std::string& letters, const std::string& key = "") {
  Signature signature = {.key = key, .traits = {{letters, 1}}, .cures = {.code_id = "pretend"}};
  for (const char letter : letters) signature.cures.shares[edge_for(letter)] = 0.05;
  return signature;
}

TEST(Cures, DecideWhereBothSignaturesHaveThem) {
  const std::vector<Signature> earlier = {cured_by("abcdef", "tracing"),
                                          cured_by("uvwxyz", "tracing")};
  EXPECT_EQ(find_cause(earlier, cured_by("guvwxy", "function")), 1U);
  EXPECT_EQ(find_cause(earlier, cured_by("ghijkl", "tracing")), std::nullopt);
}

TEST(Cures, OfAnotherBuildAreNotCompared) {
  const std::vector<Signature> earlier = {cured_by("abcdef", "tracing")};
  Signature other = cured_by("abcdef", "function");
  other.cures.code_id = "another";
  EXPECT_EQ(find_cause(earlier, other), std::nullopt);
}

TEST(Cures, CountForLessTheMoreBugsTheyCure) {
  std::vector<Signature> earlier = {cured_by("abcuv")};
  const Signature hit = cured_by("abcyz");
  EXPECT_EQ(find_cause(earlier, hit), 0U);
  for (const char* others : {"abcdef", "abcghi", "abcjkl", "abcmno", "abcpqr"})
    earlier.push_back(cured_by(others));
  EXPECT_EQ(find_cause(earlier, hit), std::nullopt);
}

TEST(Cures, ThatMissARepeatCountForLess) {
  std::vector<Signature> earlier = {cured_by("abcuvwxy")};
  const Signature same_cause = cured_by("abcde");
  const Signature same_looks = cured_by("uvwxyz");
  EXPECT_EQ(find_cause(earlier, same_cause), std::nullopt);
  EXPECT_EQ(find_cause(earlier, same_looks), 0U);
  earlier[0].cures.learn_from(cured_by("abcz").cures);
  EXPECT_EQ(find_cause(earlier, same_cause), 0U);
  EXPECT_EQ(find_cause(earlier, same_looks), std::nullopt);
}

TEST(Cures, LeaveACloseCallToTheTraits) {
  const std::vector<Signature> earlier = {cured_by("abuvw")};
  Signature hit = cured_by("abxyz");
  EXPECT_EQ(find_cause(earlier, hit), std::nullopt);
  hit.traits = earlier[0].traits;
  EXPECT_EQ(find_cause(earlier, hit), 0U);
  hit.cures = cured_by("defgh").cures;
  EXPECT_EQ(find_cause(earlier, hit), std::nullopt);
}

TEST(Cures, NeverFileACrashUnderAWrongResult) {
  const Signature wrong = cured_by("abcdef");
  Signature crash = wrong;
  crash.cures.of_crash = true;
  EXPECT_EQ(find_cause({&wrong, 1}, crash), std::nullopt);
  EXPECT_EQ(find_cause({&crash, 1}, wrong), 0U);
}

}  // namespace
}  // namespace offtrace::triage
