// The findings of a campaign or a triage as one HTML page that needs no other file.
#pragma once

#include <span>
#include <string>

#include "fuzz/campaign/stats.h"
#include "fuzz/findings/store.h"

namespace offtrace::fuzz {

// `stats` is empty for a folder that only `triage` has written.
std::string report_page(std::span<const StoredFinding> findings, const Stats& stats);

}  // namespace offtrace::fuzz
