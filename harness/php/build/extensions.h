// The shared extensions that a user's program gets, although `php -n` loads none.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/php/build/build.h"

namespace offtrace::harness::php {

// Those that this php loads by its own php.ini, in the order in which they can be loaded.
std::vector<std::string> usual_extensions(const Build& build, const Ini& php_ini);

// A debugger or a profiler turns the JIT off, so no run gets one.
bool hooks_the_engine(const std::string& name);

// Adds those of `names` that are not built in to the `extension` setting. Returns one that this php
// does not have.
std::optional<std::string> load_extensions(const Build& build, std::span<const std::string> names,
                                           Ini& ini);

}  // namespace offtrace::harness::php
