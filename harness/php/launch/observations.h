// What the library and the supervisor saw of a run, as a part of its outcome.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "harness/model/outcome.h"
#include "harness/php/containment/ledger.h"
#include "harness/php/launch/invocation.h"

namespace offtrace::harness::php {

// From the bytes of protocol::kSentFile.
std::map<std::string, std::string> read_sent(std::string_view records);

void take_report(const protocol::Brief::Report& report, Outcome& outcome);

// Adds whatever the run did that neither could follow, and whatever php said of its own settings.
void note_gaps(const LaunchOptions& options, const protocol::Brief::Report& report,
               const Ledger& ledger, Outcome& outcome);

}  // namespace offtrace::harness::php
