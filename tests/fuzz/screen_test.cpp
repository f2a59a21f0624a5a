// How a campaign learns to pass over the hits of bugs that it knows.
#include "fuzz/findings/screen.h"

#include <gmock/gmock.h>

#include "fuzz/campaign/mask.h"
#include "tests/common/pretend_compiler.h"

namespace offtrace::fuzz {
namespace {

using testing::ElementsAre;
using tests::edge_for;
using tests::lettered;
using tests::PretendCompiler;

const diff::Outcome kRightOutcome = {.output = "right"};

// The bug needs `x`, and `a` or `b`. Its reproducer has `a`, which another bug needs too.
class Screening : public testing::Test {
 protected:
  Screening() { screen_.watch(7, {.shares = {{edge_for('a'), 0}, {edge_for('x'), 0.1}}}, {}); }
  std::optional<diff::Edge> key_for(const std::string& hit) {
    const std::optional<Screen::Key> key = screen_.try_on(target_, lettered(hit), kRightOutcome);
    if (!key) return std::nullopt;
    EXPECT_EQ(key->cause, 7U);
    return key->edge;
  }

  PretendCompiler target_{{"ax", "bx", "ay", "z"}};
  Screen screen_;
};

TEST_F(Screening, ACureBecomesAKeyOnceItHasCuredTwoHits) {
  EXPECT_EQ(key_for("bx"), std::nullopt);
  EXPECT_EQ(key_for("bcx"), edge_for('x'));
  EXPECT_EQ(key_for("ax"), edge_for('x'));
  EXPECT_EQ(key_for("xz"), std::nullopt);
}

TEST_F(Screening, ACureThatLeavesMostHitsWrongIsNoKey) {
  for (const char* hit : {"az", "abz", "acz", "ay", "aby"}) EXPECT_EQ(key_for(hit), std::nullopt);
}

TEST_F(Screening, StoredKeysWorkAtOnce) {
  screen_.watch(7, {.keys = {edge_for('z')}}, {});
  EXPECT_EQ(key_for("z"), edge_for('z'));
}

TEST(Mask, GrowsByOneEdgeForEachRepeatAndNeverTakesBackABannedOne) {
  Mask mask;
  const diff::Edges shared = {edge_for('x'), edge_for('y'), edge_for('z')};
  mask.learn(shared);
  EXPECT_THAT(mask.edges(), ElementsAre(edge_for('x')));
  mask.ban(edge_for('x'));
  mask.learn(shared);
  EXPECT_THAT(mask.edges(), ElementsAre(edge_for('y')));
}

TEST(Mask, AnEdgeThatBreaksARightProgramIsFound) {
  PretendCompiler target({});
  const diff::Edges mask = {edge_for('x'), edge_for(PretendCompiler::kNeeded), edge_for('y')};
  EXPECT_EQ(find_harmful_edge(mask, target, lettered("Nxy"), kRightOutcome), mask[1]);
  EXPECT_EQ(find_harmful_edge(mask, target, lettered("xy"), kRightOutcome), std::nullopt);
}

}  // namespace
}  // namespace offtrace::fuzz
