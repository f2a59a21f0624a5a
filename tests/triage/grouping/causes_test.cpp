// The matcher, and the user's lessons for it.
#include "triage/grouping/causes.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "support/random.h"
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

TEST(Causes, AreComparedAgainOnceAWitnessHasAnotherSignature) {
  Causes causes({});
  causes.add({.id = "first", .signature = with_flips("abc")});
  causes.add({.id = "second", .signature = with_flips("uvw")});
  causes.regroup();
  EXPECT_EQ(causes.cause_of(1), 1U);
  causes.replace(1, {.id = "second", .signature = with_flips("abd")});
  causes.regroup();
  EXPECT_EQ(causes.cause_of(1), 0U);
  EXPECT_EQ(causes.match({.signature = with_flips("uvw")}, ""), std::nullopt);
}

// Each sort of evidence is there or not by chance, and is drawn from few enough to be shared.
Signature any_signature(support::Random& random) {
  const auto letters = [&] {
    std::string text;
    for (std::uint64_t left = random.below(2) * random.below(5); left > 0; --left)
      text += static_cast<char>('a' + random.below(26));
    return text;
  };
  Signature signature = {.key = std::string(random.below(3), 'k')};
  signature.flips.found = with_flips(letters()).flips.found;
  signature.flips.near_misses = with_flips(letters()).flips.found;
  signature.flips.code_id = std::string(random.below(2), 'c');
  for (const char letter : letters())
    signature.traits[{letter}] = static_cast<double>(1 + random.below(5));
  return signature;
}

TEST(SignatureIndex, NamesEverySignatureThatIsAlikeAndFewOthers) {
  support::Random random(1);
  SignatureIndex index;
  std::vector<Signature> earlier;
  std::size_t alike = 0;
  std::size_t named = 0;
  while (earlier.size() < 300) {
    const Signature signature = any_signature(random);
    const std::vector<std::size_t> candidates = index.candidates_for(signature);
    named += candidates.size();
    for (std::size_t number = 0; number < earlier.size(); ++number) {
      if (likeness(signature, earlier[number]) < 1) continue;
      ++alike;
      EXPECT_THAT(candidates, testing::Contains(number));
    }
    index.add(earlier.emplace_back(signature));
  }
  EXPECT_GT(alike, 1000U);
  EXPECT_LT(named, 2 * alike);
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
