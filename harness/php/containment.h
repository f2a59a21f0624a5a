// Keeps a program from other processes, the network and the user's files.
//
// Reduction turns a harmless unlink($folder . $name) into something else. This guards against
// such accidents. It is no security boundary: a hostile program can get out.
#pragma once

#include <filesystem>

#include "harness/mode.h"
#include "harness/outcome.h"

namespace offtrace::harness::php {

// Adds the settings that confine a program to `folder`. They win over the user's.
void contain(Ini& ini, const std::filesystem::path& folder);

// Marks a run that visibly met those bounds, since it is then not the run that its author meant.
void notice_containment(Outcome& outcome);

}  // namespace offtrace::harness::php
