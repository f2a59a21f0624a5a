// Finds out which values expressions have, by running an instrumented copy of the program.
#pragma once

#include <vector>

#include "reducers/search.h"

namespace offtrace::reducers {

// For each site, the first few distinct values that it had and that can be written as short
// literals. Nothing for a site that never ran, or if the predicate cannot run programs.
// `sites` are in source order, and `longest` is in bytes of a string.
std::vector<Nodes> probe_values(Search& search, const std::vector<const Site*>& sites,
                                std::size_t longest = 40);

}  // namespace offtrace::reducers
