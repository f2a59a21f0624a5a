// Finds what a failure can do without, by halves.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace offtrace::support {

// For each of `count` things, whether it can go. `holds` has said yes to the result, unless that
// drops nothing. It takes some 1.5 log2(count) calls for each thing that stays. A run of no more
// than `shortest_run` goes or stays as a whole.
std::vector<bool> drop_what_can_go(std::size_t count,
                                   const std::function<bool(const std::vector<bool>&)>& holds,
                                   std::size_t shortest_run = 1);

template <typename Thing>
std::vector<Thing> kept_of(const std::vector<Thing>& things, const std::vector<bool>& is_dropped) {
  std::vector<Thing> kept;
  for (std::size_t index = 0; index < things.size(); ++index) {
    if (!is_dropped[index]) kept.push_back(things[index]);
  }
  return kept;
}

}  // namespace offtrace::support
