// Functions whose results a JIT may change by right, and stand-ins that give other results.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "harness/target.h"

namespace offtrace::harness::php {

// A program that depends on a result shows it with one of these: small and steady, large and
// rising, large and falling.
inline constexpr std::array<int, 3> kFakeSteps = {100'003, 0, -100'003};

// Takes the functions away in `ini`, and returns a prelude that defines them anew.
std::string fake_functions(Ini& ini, int step, bool with_timers);

// If the run called a fake, takes the traces of that out of its standard error, and says which.
std::optional<Doubt> take_fake_calls(Outcome& outcome);

}  // namespace offtrace::harness::php
