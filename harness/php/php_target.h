// A real php binary as a Target.
//
// php seldom says that a mode is off, so a run has to prove it. A compiled trace in the log is
// proof. Otherwise a probe runs once for those settings, and asks opcache. The fork server is
// likewise used only after a forked run has matched a fresh one, trace for trace.
#pragma once

#include <memory>

#include "harness/model/target.h"
#include "harness/php/build/build.h"

namespace offtrace::harness::php {

// Throws BrokenBinary.
std::unique_ptr<Target> open(const Options& options);

}  // namespace offtrace::harness::php
