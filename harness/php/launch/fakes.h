// Functions whose results a JIT may change by right, and stand-ins that give other results.
#pragma once

#include <optional>
#include <string>

#include "harness/model/target.h"

namespace offtrace::harness::php {

// Takes the functions away in `ini`, and returns a prelude that defines them anew.
std::string fake_functions(Ini& ini, Fakes fakes, bool with_timers);

// What a run with Fakes::Memory has left out, by its notes.
std::optional<Omission> omission_of_memory(std::string_view notes);

// What a run with other fakes is a variant of, if its notes say that it called one.
std::optional<Variant> variant_for(std::string_view notes, Fakes fakes);

}  // namespace offtrace::harness::php
