// Runs the near neighbours of a reduced program, and keeps what only the wrong ones share.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "triage/experiments/variant_runner.h"

namespace offtrace::triage {

// Each entry has a weight, which is larger the more it says about the cause.
struct Neighbourhood {
  // What each rewrite that made the program right took away.
  std::map<std::string, double> removals;
  // Those that no wrong variant is without.
  std::map<std::string, double> constructs;
  // On the built-in engine: what the JIT did in every wrong run, and not in some right ones.
  std::map<std::uint32_t, double> features;
  // The expression whose rewrite is the most telling of those, in backticks, or empty.
  std::string culprit;
};

Neighbourhood explore(VariantRunner& runner, harness::Kind kind);

// A few variants that are right in the same configuration.
std::vector<harness::Subject> right_neighbours(harness::Target& target,
                                               const reducers::Reproducer& reproducer,
                                               const harness::Limits& limits,
                                               const std::function<void()>& on_progress);

}  // namespace offtrace::triage
