// Has each php of a run say for itself whether the mode was on, as each request starts and ends.
//
// Settings alone prove nothing. A .user.ini or the program can switch the JIT off, a child can be
// another php, and opcache passes over a file without a word.
#pragma once

#include <string>

#include "harness/model/outcome.h"
#include "harness/model/profile.h"
#include "harness/model/subject.h"

namespace offtrace::harness::php {

// Returns the prelude, and changes those of the user's settings that would keep it from asking.
std::string audit_prelude(Ini& ini);

// From the notes of a run with that prelude.
Audit read_audit(const Outcome& outcome, const Subject& subject, Mode mode,
                 const TargetInfo& target);

}  // namespace offtrace::harness::php
