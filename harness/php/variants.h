// Finds out by experiment what in a program depends on chance, the clock or the engine's state.
//
// Each experiment runs the reference again with one such thing changed. Unlike a search of the
// source, that sees through includes and computed calls, and is not misled by comments, dead code
// or a reading that is never printed.
#pragma once

#include "harness/model/target.h"
#include "harness/php/build/build.h"
#include "harness/php/settings.h"

namespace offtrace::harness::php {

// See Target::try_variants().
void run_variants(Launcher& launcher, const Build& build, const Settings& settings,
                  const Subject& subject, const Outcome& reference, const Run& differing,
                  const Limits& limits, const TakeVariant& take);

}  // namespace offtrace::harness::php
