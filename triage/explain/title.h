// Says in one line what goes wrong, for a list of findings or the subject of a bug report.
#pragma once

#include <string>

#include "harness/oracle/oracle.h"

namespace offtrace::triage {

// Such as "`$i | (2 | $i)` loses a bit: int(1) for int(3)". `culprit` is the code that the
// experiments point to, as they quote it, or empty. It shows no value that could be PHP's memory.
std::string what_goes_wrong(const std::string& script, const harness::Judgement& divergence,
                            const std::string& culprit);

}  // namespace offtrace::triage
