// Measures what given programs reach of a build's compiler.
#pragma once

#include <span>

#include "fuzz/campaign/block_coverage.h"

namespace offtrace::fuzz {

// Runs each in all of the target's matrix. Throws support::Error if it has no instrumentation.
BlockCoverage measure_blocks(harness::Target& target, std::span<const harness::Subject> programs,
                             const harness::Limits& limits, unsigned jobs);

}  // namespace offtrace::fuzz
