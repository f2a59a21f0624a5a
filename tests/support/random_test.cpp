#include "support/random.h"

#include <gmock/gmock.h>

#include <array>
#include <set>
#include <vector>

namespace offtrace::support {
namespace {

TEST(Random, IsSplitMix64) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xE220A8397B1DCDAF);
  EXPECT_EQ(random.next(), 0x6E789E6AA1B965F4);
}

TEST(Random, BetweenIncludesBothEnds) {
  Random random(1);
  std::set<int> seen;
  for (int draw = 0; draw < 200; ++draw) seen.insert(random.between(-1, 2));
  EXPECT_THAT(seen, testing::ElementsAre(-1, 0, 1, 2));
}

TEST(Random, WeightedFollowsItsWeights) {
  Random random(2);
  std::array<int, 3> counts{};
  for (int draw = 0; draw < 4000; ++draw) ++counts[random.weighted(std::array{1, 0, 3})];
  EXPECT_NEAR(counts[0], 1000, 120);
  EXPECT_EQ(counts[1], 0);
  EXPECT_EQ(random.weighted(std::array{0, 0}), 2U);
}

TEST(Random, ShuffleReachesEveryOrder) {
  Random random(3);
  std::set<std::vector<int>> orders;
  for (int draw = 0; draw < 200; ++draw) {
    std::vector<int> items = {1, 2, 3};
    random.shuffle(items);
    orders.insert(items);
  }
  EXPECT_EQ(orders.size(), 6U);
}

}  // namespace
}  // namespace offtrace::support
