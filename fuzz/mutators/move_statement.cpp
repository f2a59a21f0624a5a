// Moves a statement past the next one, or into it if that is a branch or a `try`.
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {

bool move_statement(const Mutation& mutation) {
  const auto site = pick_statement(mutation.program, mutation.random,
                                   [](const Node& node) { return !node.is(Kind::Return); });
  if (!site || site->at + 1 == site->block->children.size()) return false;
  const auto moved = site->position();
  Node& next = moved[1];
  if ((next.is(Kind::If) || next.is(Kind::Try)) && mutation.random.percent(50)) {
    Nodes& inside = next[next.is(Kind::If) ? 1 : 0].children;
    inside.insert(inside.begin(), std::move(*moved));
    site->block->children.erase(moved);
    return true;
  }

  if (next.is(Kind::Return) || next.is(Kind::Label)) return false;
  std::swap(*moved, next);
  return true;
}

}  // namespace offtrace::fuzz
