// Delta debugging: deletes runs of nodes, from all of them at once down to one at a time.
#pragma once

#include <functional>
#include <vector>

#include "reducers/search.h"

namespace offtrace::reducers {

using Sites = std::vector<const Site*>;

// Gives the nodes that may go, in source order.
using Collect = std::function<Sites(const Outline&)>;
// Adds the edits that delete one run.
using ProposeRun = std::function<void(const Outline&, Sites run, Edits&)>;

void propose_removal(const Outline& outline, Sites run, Edits& edits);

// Tries every run of one length. They are taken from the end, since what uses a name tends to
// follow what defines it.
bool delete_runs(Search& search, const Collect& collect, std::size_t length,
                 const ProposeRun& propose = propose_removal);

// Tries every length, halving it each time.
bool delete_in_chunks(Search& search, const Collect& collect);

}  // namespace offtrace::reducers
