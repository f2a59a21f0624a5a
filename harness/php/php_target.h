// A real php binary as a Target.
#pragma once

#include <memory>

#include "harness/php/build.h"
#include "harness/target.h"

namespace offtrace::harness::php {

// Throws BrokenBinary.
std::unique_ptr<Target> open(const Options& options);

}  // namespace offtrace::harness::php
