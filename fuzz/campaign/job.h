// What each job of a campaign does with its own target: tries programs, and reduces the hits.
#pragma once

#include "fuzz/campaign/shared.h"

namespace offtrace::fuzz {

// Returns when the schedule has nothing more.
void run_job(harness::Target& target, Shared& shared);

}  // namespace offtrace::fuzz
