// Finds out by experiment whether a program depends on chance, the clock or the engine's state.
//
// Each experiment runs the reference again with one such thing taken away or changed. Unlike a
// search of the source, that sees through computed calls and is not misled by comments, dead code
// or a timer whose reading is never printed.
#pragma once

#include <optional>

#include "harness/php/launcher.h"
#include "harness/php/settings.h"
#include "harness/target.h"

namespace offtrace::harness::php {

// See Target::doubt().
std::optional<Doubt> find_doubt(Launcher& launcher, const Settings& settings,
                                const Subject& subject, const Outcome& reference,
                                const Run* differing, const Limits& limits);

}  // namespace offtrace::harness::php
