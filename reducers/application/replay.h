// Cuts an application short, to a script that calls its culprit with the values that reached it.
#pragma once

#include <optional>
#include <span>

#include "harness/workaround.h"
#include "reducers/application/bundle.h"
#include "reducers/application/trials.h"

namespace offtrace::reducers {

// A bundle that is wrong too. Where the culprits alone are not, it tries their callers in turn.
std::optional<Reproducer> replay_culprits(Trials& trials, const Bundler& bundler,
                                          std::span<const harness::Culprit> culprits);

}  // namespace offtrace::reducers
