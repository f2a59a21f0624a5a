// Another build, which excuses a failure by having it too.
#pragma once

#include "harness/oracle.h"

namespace offtrace::harness {

// Whether `baseline` is shown to get wrong a program that another build got wrong in `failing`:
// there, or in one of its usual configurations. One that cannot judge the program excuses nothing.
bool is_wrong_on(Target& baseline, const Subject& subject, const Configuration& failing,
                 const Limits& limits);

}  // namespace offtrace::harness
