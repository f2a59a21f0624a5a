// Reads features for a campaign out of a stock php's trace log.
#pragma once

#include <string_view>

#include "harness/model/profile.h"

namespace offtrace::harness::php {

// Each opcode with its operands' kinds and observed types, each two opcodes in a row, how traces
// start and stop, and the opcodes at which exits grow side traces. Only compiled traces count.
void observe_trace_log(std::string_view log, Observed& observed);

}  // namespace offtrace::harness::php
