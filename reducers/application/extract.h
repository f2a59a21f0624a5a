// Turns an application that goes wrong into a program that the passes can work on.
#pragma once

#include <optional>

#include "harness/model/workaround.h"
#include "reducers/application/trials.h"
#include "reducers/source.h"

namespace offtrace::reducers {

// A bundle with only the code that matters, which is wrong too, or nothing if the application is
// wrong only in its own tree. `culprits` is called only if they are needed.
// See Bundler for `stem`.
std::optional<Reproducer> extract(Trials& trials, const Texts& sources,
                                  const std::function<std::vector<harness::Culprit>()>& culprits,
                                  const std::string& stem);

}  // namespace offtrace::reducers
