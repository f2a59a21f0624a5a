// What a reduction works on.
#pragma once

#include "engine/diff/configuration.h"
#include "engine/diff/program.h"

namespace offtrace::reducers {

// A program, and the configuration in which it goes wrong.
struct Reproducer {
  diff::Program program;
  diff::Configuration configuration;
};

}  // namespace offtrace::reducers
