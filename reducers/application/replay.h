// Cuts an application short, to a script that calls its culprit with the values that reached it.
//
// A run in the interpreter records each call of the function as PHP code. The script loads only the
// declarations of the sources, and makes those calls again. If that goes wrong too, the first wrong
// call is tried alone, in a loop that makes it hot. If it does not, the function's callers are
// next.
#pragma once

#include <optional>
#include <span>

#include "harness/model/workaround.h"
#include "reducers/application/bundle.h"
#include "reducers/application/trials.h"

namespace offtrace::reducers {

// A bundle that is wrong too. Where the culprits alone are not, it tries their callers in turn.
std::optional<Reproducer> replay_culprits(Trials& trials, const Bundler& bundler,
                                          std::span<const harness::Culprit> culprits);

}  // namespace offtrace::reducers
