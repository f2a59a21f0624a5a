// Reads how a process ended: at a limit, by a signal, or with a report from a checking tool.
#pragma once

#include "harness/model/configuration.h"
#include "harness/model/outcome.h"
#include "support/process.h"

namespace offtrace::harness {

// Understands the sanitizers, valgrind, failed assertions, and a debug build's leak report.
Outcome outcome_of(support::ProcessResult process, const Limits& limits);

}  // namespace offtrace::harness
