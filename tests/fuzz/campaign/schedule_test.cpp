#include "fuzz/campaign/schedule.h"

#include <gmock/gmock.h>

#include "fuzz/tuning.h"
#include "support/files.h"

namespace offtrace::fuzz {
namespace {

class Scheduling : public testing::Test {
 protected:
  // Three hits wait in it.
  Schedule schedule() {
    Schedule made(folder_, {}, options_);
    for (const char* hit : {"one", "two", "three"}) made.queue(hit);
    return made;
  }

  static constexpr support::Seconds kLate{100};
  support::ScratchFolder scratch_;
  CampaignFolder folder_{scratch_ / "out", [](const std::string&) {}, CampaignFolder::Access::Hold};
  CampaignOptions options_ = {.time = support::Seconds(1)};
};

TEST_F(Scheduling, EndsWithTheTimeAsARule) {
  EXPECT_TRUE(std::holds_alternative<NothingMore>(schedule().next_task(kLate)));
}

TEST_F(Scheduling, GoesOnUntilAHitProvesToBeIntroduced) {
  options_.awaits_introduced = true;
  Schedule late = schedule();
  for (const bool is_introduced : {false, true}) {
    EXPECT_TRUE(std::get<WaitingHit>(late.next_task(kLate)).is_late);
    EXPECT_FALSE(late.should_abandon(kLate, /*is_late=*/true));
    late.count_new_finding(kLate, is_introduced);
  }
  EXPECT_TRUE(std::holds_alternative<NothingMore>(late.next_task(kLate)));
}

TEST_F(Scheduling, GivesLookalikesTheirShareCauseByCauseAndTheRestAfterTheLastProgram) {
  options_ = {.runs = 1};
  Schedule turns(folder_, {}, options_);
  for (const char* hit : {"a1", "a2", "a3", "b1"}) turns.queue_lookalike(hit, {hit[0]});
  std::string order;
  for (Task task = turns.next_task(kLate); !std::holds_alternative<NothingMore>(task);
       task = turns.next_task(kLate)) {
    const auto* hit = std::get_if<WaitingHit>(&task);
    order += hit != nullptr ? hit->file.string() + " " : "program ";
    if (hit != nullptr) turns.end_reduction(*hit, 0.6 * tuning::kShareForLookalikes * kLate);
  }
  EXPECT_EQ(order, "a3 b1 program a2 a1 ");
}

}  // namespace
}  // namespace offtrace::fuzz
