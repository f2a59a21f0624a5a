// How a campaign learns to pass over the hits of bugs that it knows.
#include "fuzz/campaign/mask.h"

#include <gmock/gmock.h>

#include "tests/common/pretend_compiler.h"

namespace offtrace::fuzz {
namespace {

using testing::ElementsAre;
using tests::edge_for;
using tests::lettered;
using tests::PretendCompiler;

const harness::Outcome kRightOutcome = {.output = "right"};

TEST(Mask, GrowsByOneEdgeForEachRepeatAndNeverTakesBackABannedOne) {
  Mask mask;
  const harness::Edges shared = {edge_for('x'), edge_for('y'), edge_for('z')};
  mask.learn(shared);
  EXPECT_THAT(mask.edges(), ElementsAre(edge_for('x')));
  mask.ban(edge_for('x'));
  mask.learn(shared);
  EXPECT_THAT(mask.edges(), ElementsAre(edge_for('y')));
}

TEST(Mask, AnEdgeThatBreaksARightProgramIsFound) {
  PretendCompiler target({});
  const harness::Edges mask = {edge_for('x'), edge_for(PretendCompiler::kNeeded), edge_for('y')};
  EXPECT_EQ(find_harmful_edge(mask, target, lettered("Nxy"), kRightOutcome), mask[1]);
  EXPECT_EQ(find_harmful_edge(mask, target, lettered("xy"), kRightOutcome), std::nullopt);
}

}  // namespace
}  // namespace offtrace::fuzz
