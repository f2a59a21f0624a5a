// One way out of a conditional branch in a target's own machine code.
//
// A target that can say which edges a run took, and can run with some of them blocked, lets triage
// ask what a developer would: which `if` in the compiler has to go the other way?
#pragma once

#include <cstdint>
#include <vector>

namespace offtrace::diff {

// The branch's address times two, plus one if it jumps. It has a meaning in one build only.
using Edge = std::uint32_t;
using Edges = std::vector<Edge>;

constexpr Edge edge_at(std::uint32_t branch, bool jumps) {
  return 2 * branch + (jumps ? 1 : 0);
}
constexpr std::uint32_t branch_of(Edge edge) {
  return edge / 2;
}
constexpr bool is_jump(Edge edge) {
  return edge % 2 == 1;
}

// The other way out of the same branch.
constexpr Edge opposite_of(Edge edge) {
  return edge ^ 1;
}

}  // namespace offtrace::diff
