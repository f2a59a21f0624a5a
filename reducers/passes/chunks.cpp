// Cuts a list of nodes into runs.
#include "reducers/passes/chunks.h"

#include <algorithm>
#include <bit>

namespace offtrace::reducers {

void propose_removal(const Outline& /*outline*/, Sites run, Edits& edits) {
  edits.emplace_back([run = std::move(run)](Rewrite& rewrite) {
    for (const Site* site : run) rewrite.remove(site->node);
  });
}

bool delete_runs(Search& search, const Collect& collect, std::size_t length,
                 const ProposeRun& propose) {
  return search.shrink([&](const Outline& outline) {
    const Sites sites = collect(outline);
    Edits edits;
    for (std::size_t end = sites.size(); end > 0;) {
      const std::size_t start = end - std::min(end, length);
      propose(outline, Sites(sites.begin() + start, sites.begin() + end), edits);
      end = start;
    }
    return edits;
  });
}

bool delete_in_chunks(Search& search, const Collect& collect) {
  bool improved = false;
  for (std::size_t length = std::bit_ceil(collect(search.outline()).size()); length > 0;
       length /= 2) {
    improved |= delete_runs(search, collect, length);
  }
  return improved;
}

}  // namespace offtrace::reducers
