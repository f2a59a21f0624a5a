// The built-in engine as a Target: a long-lived worker process, restarted when it dies.
#pragma once

#include <memory>

#include "harness/builtin/profile.h"
#include "harness/model/target.h"

namespace offtrace::harness::builtin {

// Workers are copies of the running executable, whose main() must call serve_if_worker().
// Throws support::Error for a setting that the engine lacks.
std::unique_ptr<Target> open(const Options& options = {});

}  // namespace offtrace::harness::builtin
