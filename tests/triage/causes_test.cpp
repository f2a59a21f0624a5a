// The matcher, and the user's lessons for it.
#include "triage/causes/causes.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "support/files.h"
#include "tests/common/pretend_compiler.h"

namespace offtrace::triage {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using tests::cured_by;

// Each witness is named by its cures. Each cause comes as its witnesses' names, joined by "+".
std::set<std::string> groups_of(const std::vector<std::string>& names, Lessons lessons = {}) {
  Causes causes(std::move(lessons));
  for (const std::string& name : names) causes.add({.id = name, .signature = cured_by(name)});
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
  EXPECT_EQ(causes.match(next), std::nullopt);
  causes.add({.id = "3", .signature = next});
  causes.regroup();
  EXPECT_EQ(causes.cause_of(2), 2U);
}

TEST(Causes, TakeInAProgramThatTheirProvenFixCures) {
  const std::string unlike = "stuvwxyzab";
  EXPECT_THAT(groups_of({"abc", "abd", unlike}), testing::SizeIs(2));
  EXPECT_THAT(groups_of({"abc", "abd", "abe", unlike}), testing::SizeIs(1));
}

TEST(Causes, FollowTheUsersWord) {
  EXPECT_THAT(
      groups_of({"abcd", "abce", "z"}, {.same = {{"abcd", "z"}}, .different = {{"abcd", "abce"}}}),
      ElementsAre("abcd+z", "abce"));
}

TEST(Causes, NeverMixACrashWithAWrongResultNorOneAssertionWithAnother) {
  const Signature wrong = cured_by("abc");
  Signature crash = wrong;
  crash.of_crash = true;
  Signature assertion = crash;
  assertion.assertion = "assertion `a' failed";
  EXPECT_GT(likeness(crash, crash), 1);
  EXPECT_EQ(likeness(wrong, crash) + likeness(crash, wrong) + likeness(crash, assertion), 0);
}

TEST(Causes, CompareNoCuresOfTwoBuilds) {
  Signature other = cured_by("abc");
  other.cures.code_id = "another";
  other.key = "function";
  EXPECT_EQ(likeness(cured_by("abc"), other), 0);
}

TEST(Causes, MatchNoWitnessThatTheTargetGetsRight) {
  Causes causes({});
  causes.add({.signature = cured_by("abc"), .is_absent = true});
  causes.add({.signature = cured_by("uvw")});
  causes.regroup();
  EXPECT_EQ(causes.match(cured_by("abc")), std::nullopt);
  EXPECT_EQ(causes.match(cured_by("uvw")), 1U);
}

TEST(Lessons, AreReadAsEditorsSaveThem) {
  const support::ScratchFolder folder;
  Lessons lessons;
  lessons.add_from(
      folder.put("lessons.txt",
                 "\xEF\xBB\xBF# ours\r\n\r\nSame\tb  a # why\r\ndifferent a \"my bugs/c.php\"\r\n"
                 "label a GH-24482, #2\r\n  ignore b for now"));
  EXPECT_THAT(lessons.same, ElementsAre(Pair("a", "b")));
  EXPECT_THAT(lessons.different, ElementsAre(Pair((folder / "my bugs/c.php").native(), "a")));
  EXPECT_THAT(lessons.labels, ElementsAre(Pair("a", "GH-24482, #2")));
  EXPECT_THAT(lessons.ignored, ElementsAre("b"));
}

TEST(Lessons, AMistakeIsNamedWithItsLine) {
  const support::ScratchFolder folder;
  for (const auto& mistake : {std::pair("sam a b", ":1: expected same"),
                              {"\nsame a", ":2: 'same' needs two"},
                              {"label a", "needs a finding and a text"},
                              {"same a b\ndifferent b a", ":2: a and b are said to be both"}}) {
    EXPECT_THAT([&] { Lessons().add_from(folder.put("lessons.txt", mistake.first)); },
                testing::ThrowsMessage<support::Error>(HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace offtrace::triage
