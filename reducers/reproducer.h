// What a reduction works on.
#pragma once

#include <optional>
#include <span>

#include "harness/model/target.h"

namespace offtrace::reducers {

// A program, and the configuration in which it goes wrong.
struct Reproducer {
  harness::Subject subject;
  harness::Configuration configuration;
};

// Enough to compile and run a program that did this in the interpreter.
harness::Limits limits_for_experiment(const harness::Outcome& reference);

// Whether it matches `reference` while all of these edges are blocked. False if there are none;
// otherwise the target must have instrumentation.
bool is_right_without(std::span<const harness::Edge> blocked, harness::Target& target,
                      const Reproducer& reproducer, const harness::Outcome& reference,
                      const std::optional<harness::Limits>& limits = std::nullopt);

}  // namespace offtrace::reducers
