// A real php binary as a Target.
#pragma once

#include <memory>

#include "engine/diff/target.h"

namespace offtrace::diff {

std::unique_ptr<Target> open_php_target(const TargetOptions& options);

}  // namespace offtrace::diff
