// The generated programs that suit a target.
#pragma once

#include "fuzz/generator/profile.h"
#include "harness/profile.h"
#include "triage/study.h"

namespace offtrace::fuzz {

Profile profile_for(const harness::TargetInfo& target);

// What triage needs of the generator, which lies above it.
triage::OrdinaryProgram ordinary_programs_for(const harness::TargetInfo& target);

}  // namespace offtrace::fuzz
