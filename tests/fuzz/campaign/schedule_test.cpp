#include "fuzz/campaign/schedule.h"

#include <gmock/gmock.h>

#include "support/files.h"

namespace offtrace::fuzz {
namespace {

// Three hits wait, long after the time was up.
class Overtime : public testing::Test {
 protected:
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

TEST_F(Overtime, IsNotWorkedAsARule) {
  EXPECT_TRUE(std::holds_alternative<NothingMore>(schedule().next_task(kLate)));
}

TEST_F(Overtime, GoesOnUntilAHitProvesToBeIntroduced) {
  options_.awaits_introduced = true;
  Schedule late = schedule();
  for (const bool is_introduced : {false, true}) {
    EXPECT_TRUE(std::get<WaitingHit>(late.next_task(kLate)).is_late);
    EXPECT_FALSE(late.should_abandon(kLate, /*is_late=*/true));
    late.count_new_finding(kLate, is_introduced);
  }
  EXPECT_TRUE(std::holds_alternative<NothingMore>(late.next_task(kLate)));
}

}  // namespace
}  // namespace offtrace::fuzz
