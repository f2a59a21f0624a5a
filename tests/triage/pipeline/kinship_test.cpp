#include "triage/pipeline/kinship.h"

#include <gtest/gtest.h>

#include "tests/common/pretend_compiler.h"

namespace offtrace::triage {
namespace {

// Of a known program to a witness of the bug "ab", on a build that has two others too.
Kinship kinship_to_ab(const std::string& known, Signature signature = tests::with_flips("ab")) {
  tests::PretendCompiler target({"ab", "ac", "xy"});
  const harness::Judgement divergence = harness::Oracle(target, {}).judge({"ab"});
  return kinship_of(target, {{known}},
                    {.reproducer = {{"ab"}, divergence.failing().configuration},
                     .signature = std::move(signature),
                     .symptom = divergence.symptom()});
}

TEST(Kinship, IsSureOnlyIfEachFlipCuresAndOneIsRare) {
  EXPECT_EQ(kinship_to_ab("abz"), (Kinship{2, true}));
  EXPECT_EQ(kinship_to_ab("ac"), Kinship{1});
  Signature common = tests::with_flips("ab");
  for (Flip& flip : common.flips.found) flip.share = 0.3;
  EXPECT_EQ(kinship_to_ab("abz", common), Kinship{2});
}

TEST(Kinship, IsNoneForAnotherBugOrOneThatThisBuildLacks) {
  EXPECT_EQ(kinship_to_ab("xy"), Kinship());
  EXPECT_EQ(kinship_to_ab("axy"), Kinship());
  EXPECT_EQ(kinship_to_ab("az"), Kinship());
}

TEST(Kinship, GoesByTheSymptomWithoutFlips) {
  EXPECT_EQ(kinship_to_ab("xy", {}), Kinship{1});
  EXPECT_EQ(kinship_to_ab("az", {}), Kinship());
}

}  // namespace
}  // namespace offtrace::triage
