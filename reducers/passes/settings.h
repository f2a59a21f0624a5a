// The settings of a reproducer: its configuration's, and those in its first-line comment.
#pragma once

#include "harness/model/profile.h"
#include "reducers/reproducer.h"

namespace offtrace::reducers {

// The program must parse.
harness::Ini settings_in_comment(const std::string& source);
void set_settings_in_comment(harness::Subject& subject, const harness::Ini& settings);

// The same reproducer with only what it takes to get into its mode.
Reproducer at_defaults(const harness::TargetProfile& profile, Reproducer reproducer);

}  // namespace offtrace::reducers
