// Takes out of a bundle what one run shows it not to need.
//
// An instrumented copy notes each block that runs and each file that is loaded. The rest is only a
// guess at what can go, since code that never runs still shapes what the compiler infers. So it is
// dropped by halves, and every step is tested.
#pragma once

#include "reducers/application/observation.h"
#include "reducers/application/trials.h"

namespace offtrace::reducers {

// The files, functions and branches that never ran, as far as it stays wrong without them.
// Returns the sites that have gone, so that the observation can serve for further edits.
std::set<const Site*> drop_what_never_ran(Trials& trials, const Observation& observation,
                                          Reproducer& bundle);
// The edit by which one of those went.
void take_out(const Site& site, Rewrite& rewrite);

// Its autoloaders and computed paths, for plain includes in the order in which they were needed.
void load_directly(Trials& trials, Reproducer& bundle);

}  // namespace offtrace::reducers
