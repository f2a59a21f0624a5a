// Writes a statement again, further on in its block.
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {

bool repeat_statement(const Mutation& mutation) {
  auto site = pick_statement(mutation.program, mutation.random,
                             [](const Node& node) { return !node.is(Kind::Return); });
  if (!site) return false;
  Node copy = *site->position();
  site->at += 1 + mutation.random.below(site->block->children.size() - site->at);
  site->block->children.insert(site->position(), std::move(copy));
  return true;
}

}  // namespace offtrace::fuzz
