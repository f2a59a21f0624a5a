// Finds out by experiment whether a program depends on chance, the clock or the engine's state.
//
// Each experiment runs the reference again with one such thing taken away or changed. Unlike a
// search of the source, that sees through computed calls and is not misled by comments, dead code
// or a timer whose reading is never printed.
#pragma once

#include <optional>

#include "engine/diff/php/launcher.h"
#include "engine/diff/php/settings.h"
#include "engine/diff/target.h"

namespace offtrace::diff::php {

// See Target::doubt().
std::optional<Doubt> find_doubt(Launcher& launcher, const Settings& settings,
                                const Program& program, const Outcome& reference,
                                const Run* differing, const Limits& limits);

}  // namespace offtrace::diff::php
