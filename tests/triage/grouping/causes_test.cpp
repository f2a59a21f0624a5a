// The matcher, and the user's lessons for it.
#include "triage/grouping/causes.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "tests/common/pretend_compiler.h"

namespace offtrace::triage {
namespace {

using testing::ElementsAre;
using tests::with_flips;

// Each witness is named by its flips. Each cause comes as its witnesses' names, joined by "+".
std::set<std::string> groups_of(const std::vector<std::string>& names, Lessons lessons = {}) {
  Causes causes(std::move(lessons));
  for (const std::string& name : names) causes.add({.id = name, .signature = with_flips(name)});
  causes.regroup();
  std::map<std::size_t, std::set<std::string>> members;
  for (std::size_t index = 0; index < names.size(); ++index)
    members[causes.cause_of(index)].insert(names[index]);
  std::set<std::string> groups;
  for (const auto& [cause, ids] : members) {
    std::string group;
    for (const std::string& id : ids) group += (group.empty() ? "" : "+") + id;
    groups.insert(group);
  }
  return groups;
}

TEST(Causes, DoNotDependOnTheOrderOfTheirWitnesses) {
  std::vector<std::string> names = {"abcd", "abce", "abfg", "uvw", "uvx", "z"};
  do {
    ASSERT_THAT(groups_of(names), ElementsAre("abcd+abce+abfg", "uvw+uvx", "z"));
  } while (std::ranges::next_permutation(names).found);
}

TEST(Causes, AreNotJoinedByAProgramThatHasBothTheirBugs) {
  EXPECT_THAT(groups_of({"abc", "abcd", "uvw", "uvwx", "aubvcw"}), testing::SizeIs(2));
}

TEST(Causes, AreNotJoinedByAChainOfLikeTraits) {
  const auto with = [](std::string_view letters) {
    Signature signature = {.key = "tracing"};
    for (const char letter : letters) signature.traits[{letter}] = 1;
    return signature;
  };
  Causes causes({});
  causes.add({.id = "1", .signature = with("abcdef")});
  causes.add({.id = "2", .signature = with("bcdefg")});
  causes.regroup();
  ASSERT_EQ(causes.cause_of(1), 0U);
  const Signature next = with("defghi");
  ASSERT_GT(likeness(next, with("bcdefg")), 1);
  EXPECT_EQ(causes.match({.signature = next}, ""), std::nullopt);
  causes.add({.id = "3", .signature = next});
  causes.regroup();
  EXPECT_EQ(causes.cause_of(2), 2U);
}

TEST(Causes, HaveOneFlipThatCoversAllTheirPrograms) {
  EXPECT_THAT(groups_of({"ab", "bc", "cd"}), testing::SizeIs(2));
  EXPECT_THAT(groups_of({"abx", "bcx", "cdx"}), testing::SizeIs(1));
}

TEST(Causes, AreNotJoinedByAFlipThatIsBroadForEitherProgram) {
  Signature narrow = with_flips("ab");
  narrow.flips.found.front().suspicion *= 3;
  Causes causes({});
  causes.add({.signature = narrow});
  causes.regroup();
  EXPECT_EQ(causes.match({.signature = with_flips("b")}, ""), std::nullopt);
  EXPECT_EQ(causes.match({.signature = with_flips("a")}, ""), 0U);
}

TEST(Causes, AreNotJoinedByOneFlipAmongMany) {
  EXPECT_THAT(groups_of({"abcdx", "uvwx"}), testing::SizeIs(2));
}

TEST(Causes, WithoutFlipsGoByTheirNearMissesAndNotByTheirTraits) {
  const auto with = [](const std::string& near_misses, const std::string& trait) {
    return Signature{.flips = {.near_misses = with_flips(near_misses).flips.found},
                     .key = "optimizer",
                     .traits = {{trait, 1}}};
  };
  EXPECT_GT(likeness(with("abc", "switch"), with("abd", "goto")), 1);
  EXPECT_LT(likeness(with("abc", "float"), with("uvw", "float")), 1);
}

TEST(Causes, AreJoinedByTwoHalvesOfOneConditionAndKeepAFingerprintForEach) {
  Signature twin = with_flips("b");
  twin.flips.found.front().condition = "a";
  Causes causes({});
  causes.add({.signature = with_flips("a")});
  causes.add({.signature = twin});
  causes.regroup();
  EXPECT_EQ(causes.cause_of(1), 0U);
  EXPECT_THAT(causes.fingerprints_of(0), testing::SizeIs(2));
}

TEST(Causes, FollowTheUsersWord) {
  EXPECT_THAT(
      groups_of({"abcd", "abce", "z"}, {.same = {{"abcd", "z"}}, .different = {{"abcd", "abce"}}}),
      ElementsAre("abcd+z", "abce"));
}

TEST(Causes, MayShowAsACrashAndAsAWrongResult) {
  Causes causes({});
  causes.add({.signature = with_flips("abc"), .symptom = {harness::Kind::Crash}});
  causes.add({.signature = with_flips("abd"), .symptom = {harness::Kind::Output}});
  causes.regroup();
  EXPECT_EQ(causes.cause_of(1), 0U);
}

TEST(Causes, KeepWhatABuildHasBroughtApartFromAnOldBugWithItsFlips) {
  const Witness old = {.signature = with_flips("abc")};
  const Witness brought = {.signature = with_flips("abc"), .introduced_in = "tuesday"};
  Causes causes({});
  causes.add(old);
  causes.add(brought);
  causes.regroup();
  EXPECT_EQ(causes.cause_of(1), 1U);
  EXPECT_EQ(causes.match(old, "tuesday"), 0U);
  EXPECT_EQ(causes.match(brought, "tuesday"), 1U);
}

TEST(Causes, MatchNoWitnessThatTheTargetGetsRight) {
  Causes causes({});
  causes.add({.signature = with_flips("abc"), .is_absent = true});
  causes.add({.signature = with_flips("uvw")});
  causes.regroup();
  EXPECT_EQ(causes.match({.signature = with_flips("abc")}, ""), std::nullopt);
  EXPECT_EQ(causes.match({.signature = with_flips("uvw")}, ""), 1U);
}

}  // namespace
}  // namespace offtrace::triage
