// Finds the functions of an application whose compiled code is wrong.
//
// It keeps as much from opcache as leaves the application wrong: first files, then functions. Every
// step that it takes is still wrong, so what is left has the bug in it.
#pragma once

#include "harness/model/workaround.h"
#include "reducers/application/trials.h"
#include "reducers/source.h"

namespace offtrace::reducers {

// The likeliest first. There are none if it is wrong with all of `sources` kept from opcache.
std::vector<harness::Culprit> find_culprits(Trials& trials, const Texts& sources);

// Whether find_culprits() can see into the application's phars, if it has any: it has to be wrong
// with those unpacked too.
bool can_find_culprits(Trials& trials, const Texts& sources);

// Those that a run has proved, narrowest first. Their files are written to `folder`.
std::vector<harness::Workaround> find_workarounds(Trials& trials, const harness::Blame& blame,
                                                  const std::filesystem::path& folder);

}  // namespace offtrace::reducers
