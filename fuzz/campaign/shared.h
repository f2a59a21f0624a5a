// All that a campaign's jobs share. Each part has a lock of its own, and none is taken inside
// another's.
#pragma once

#include <mutex>
#include <set>

#include "fuzz/campaign/guide.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/tally.h"
#include "support/guarded.h"
#include "triage/triage.h"

namespace offtrace::fuzz {

struct Shared {
  // Opens or creates the campaign's folder. Throws support::Error.
  Shared(harness::Target& target, const Aim& aim, const CampaignOptions& given);

  Status status();

  support::Stopwatch clock;
  const CampaignOptions& options;
  const CampaignFolder folder;
  support::Guarded<Tally> tally;
  triage::Triage triage;
  support::Guarded<Guide> guide;
  support::Guarded<Schedule> schedule;
  const std::set<std::filesystem::path> earlier_hits;

  // Held, in this order and before any of the others, to file a hit and to tell the user something.
  std::mutex filing;
  std::mutex announcing;
};

}  // namespace offtrace::fuzz
