// Delta debugging: deletes runs of nodes, from all of them at once down to one at a time.
#pragma once

#include <functional>
#include <vector>

#include "reducers/search.h"

namespace offtrace::reducers {

using NodeList = std::vector<const Node*>;

// `collect` gives the nodes that may go, in source order. Runs are taken from the end, since what
// uses a name tends to follow what defines it.
bool delete_in_chunks(Search& search, const std::function<NodeList(const Outline&)>& collect);

}  // namespace offtrace::reducers
