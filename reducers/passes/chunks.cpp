// Halves the length of the runs until it reaches one.
#include "reducers/passes/chunks.h"

#include <algorithm>
#include <bit>

namespace offtrace::reducers {

bool delete_in_chunks(Search& search, const std::function<NodeList(const Outline&)>& collect) {
  bool improved = false;
  for (std::size_t length = std::bit_ceil(collect(search.outline()).size()); length > 0;
       length /= 2) {
    improved |= search.shrink([&](const Outline& outline) {
      const NodeList nodes = collect(outline);
      Edits edits;
      for (std::size_t end = nodes.size(); end > 0;) {
        const std::size_t start = end - std::min(end, length);
        edits.push_back(removing(NodeList(nodes.begin() + start, nodes.begin() + end)));
        end = start;
      }
      return edits;
    });
  }
  return improved;
}

}  // namespace offtrace::reducers
