// Another build, against which only what it gets right counts as a failure.
#pragma once

#include "harness/oracle.h"

namespace offtrace::harness {

// Whether `baseline` gets right a program that another build got wrong in `failing`: there, and in
// all of its usual configurations.
bool is_right_on(Target& baseline, const Subject& subject, const Configuration& failing,
                 const Limits& limits);

}  // namespace offtrace::harness
