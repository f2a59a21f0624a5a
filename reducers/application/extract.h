// Turns an application that goes wrong into a program that the passes can work on.
#pragma once

#include <optional>

#include "harness/model/workaround.h"
#include "reducers/application/trials.h"
#include "reducers/source.h"

namespace offtrace::reducers {

// A bundle which is wrong too: a replay of the culprit, or else all of the application. If the
// application is wrong only in its own tree, it has Experiment::homes, and if only with its very
// files, there is none. `culprits` is called only if they are needed. See Bundler for `stem`.
std::optional<Reproducer> extract(Trials& trials, const Texts& sources,
                                  const std::function<std::vector<harness::Culprit>()>& culprits,
                                  const std::string& stem);

// A bundle of one that has homes. It may well be right.
Reproducer copy_out_of_tree(Reproducer reproducer, const std::string& stem);

}  // namespace offtrace::reducers
