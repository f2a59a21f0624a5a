// Reads the optimizer's dump of its SSA form, for the types and ranges that it has inferred.
#pragma once

#include <string_view>

#include "harness/model/belief.h"

namespace offtrace::harness::php {

// The opcache.opt_debug_level that dumps each function once it is analysed, and not yet changed.
inline constexpr const char* kDumpBeforeDataFlowPass = "0x200000";

Beliefs read_ssa_dump(std::string_view dump);

}  // namespace offtrace::harness::php
