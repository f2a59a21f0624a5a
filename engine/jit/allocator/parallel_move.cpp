// Turns moves that happen all at once into moves that happen one after another.
//
// No two moves have the same destination. A move is ready once no other still reads its
// destination. When none is ready the rest form cycles, and one is broken by copying a source to a
// spare register.
#include <algorithm>

#include "engine/jit/allocator/allocation.h"

namespace offtrace::jit {

std::vector<Move> sequence(Compilation& compilation, ParallelMove moves, Location spare) {
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  const auto is_still_read = [&](Location location) {
    return std::any_of(moves.begin(), moves.end(),
                       [&](const Move& move) { return move.from == location; });
  };
  std::vector<Move> ordered;
  while (!moves.empty()) {
    const auto ready = std::find_if(moves.begin(), moves.end(),
                                    [&](const Move& move) { return !is_still_read(move.to); });
    if (ready != moves.end()) {
      compilation.note(Feature::Move, ready->to.kind, ready->from.kind, is_still_read(spare));
      ordered.push_back(*ready);
      moves.erase(ready);
      continue;
    }
    // Only cycles are left. Setting one value aside opens its cycle, and the whole of that cycle is
    // done before another has to be opened.
    const Move first = moves.front();
    ordered.push_back({spare, first.from, first.value});
    moves.front().from = spare;
  }
  return ordered;
}

}  // namespace offtrace::jit
