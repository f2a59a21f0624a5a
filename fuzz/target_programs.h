// The generated programs that suit a target.
#pragma once

#include "fuzz/generator/profile.h"
#include "harness/model/profile.h"
#include "triage/pipeline/pipeline.h"

namespace offtrace::fuzz {

Profile profile_for(const harness::TargetInfo& target);

// Adds what triage needs of the generator, which lies above it.
triage::PipelineOptions with_ordinary_programs(const harness::TargetInfo& target,
                                               triage::PipelineOptions options);

}  // namespace offtrace::fuzz
