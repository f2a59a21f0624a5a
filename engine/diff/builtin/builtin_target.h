// The built-in engine as a Target: a long-lived worker process, restarted when it dies.
#pragma once

#include <memory>

#include "engine/diff/target.h"

namespace offtrace::diff {

// Workers are copies of the running executable, whose main() must call serve_if_worker().
std::unique_ptr<Target> open_builtin_target(const TargetOptions& options);

}  // namespace offtrace::diff
