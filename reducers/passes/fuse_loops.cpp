// Removes a loop that only serves to make code hot, and gives its iterations to another.
#include <algorithm>

#include "engine/syntax/literals.h"
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// Pairs grow with the square. A program with more loops has other passes to go through first.
constexpr std::size_t kMostLoops = 4;
constexpr std::int64_t kHotEnough = 1000;

std::int64_t trips_of(const Site& loop) {
  return std::min(syntax::integer_value(*bound_of(loop.node)), kHotEnough);
}

Edit fusing(const Site& dropped, const Site& kept) {
  return [&](Rewrite& rewrite) {
    const std::int64_t trips = std::min(trips_of(dropped) * trips_of(kept), kHotEnough);
    if (trips <= trips_of(kept)) return;
    rewrite.replace(*bound_of(kept.node), build::integer(trips));
    run_once(dropped,
             dropped.node[dropped.is(Kind::DoWhile) ? 0 : dropped.node.children.size() - 1],
             rewrite);
  };
}

}  // namespace

bool fuse_loops(Search& search) {
  return search.shrink([](const Outline& outline) {
    std::vector<const Site*> loops;
    for (const Site& site : outline) {
      if (bound_of(site.node) != nullptr) loops.push_back(&site);
    }
    Edits edits;
    if (loops.size() > kMostLoops) return edits;
    for (const Site* dropped : loops) {
      for (const Site* kept : loops) {
        const bool may_nest =
            dropped->scope != kept->scope || dropped->contains(*kept) || kept->contains(*dropped);
        if (dropped != kept && may_nest) edits.push_back(fusing(*dropped, *kept));
      }
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
