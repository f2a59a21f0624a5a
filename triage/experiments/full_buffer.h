// Tells a bug in what the JIT does when its buffer for code is full.
//
// Any change in the size of the code moves the place where it fills. So nearly any flip makes such
// a program right, and so may any rebuild, and no two programs have anything else in common. They
// are grouped by how they go wrong alone.
#pragma once

#include <optional>

#include "harness/oracle/oracle.h"
#include "triage/grouping/signature.h"

namespace offtrace::triage {

// Nothing, unless the program is right with room to spare.
std::optional<Signature> signature_of_full_buffer(harness::Target& target,
                                                  const harness::Subject& subject,
                                                  const harness::Judgement& divergence);

}  // namespace offtrace::triage
