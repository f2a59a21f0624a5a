// Finds out whether a wrong output shows the target's memory: addresses, or bytes that the program
// never wrote. In a real application that can be a security bug, as a crash can, so a doubt counts
// as a yes.
#pragma once

#include <string>
#include <string_view>

#include "harness/oracle/oracle.h"
#include "triage/grouping/record.h"

namespace offtrace::triage {

// A crash or a hang is kept private whatever it prints, and the built-in engine has no secrets.
bool can_show_memory(const harness::Family& family, harness::Kind kind);

// By its looks alone. `innocent` is text that memory had no part in, such as the right output.
Exposure exposure_in(std::string_view wrong, std::string_view innocent);

// By running it again in new processes, whose memory lies elsewhere and holds other rubbish.
Exposure exposure_by_rerunning(harness::Target& target, const harness::Subject& subject,
                               const harness::Judgement& divergence, harness::Limits limits,
                               int reruns);

// By both. For a reduced program, since a large one prints numbers of every sort.
Exposure find_exposure(harness::Target& target, const harness::Subject& subject,
                       const harness::Judgement& divergence, const harness::Limits& limits);

// What the finding does that may be a security bug, and when php-src takes it for one. Or nothing.
std::string security_risk(const harness::Family& family, harness::Kind kind,
                          const Exposure& exposure);

}  // namespace offtrace::triage
