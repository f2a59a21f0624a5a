// Moves a literal to a neighbour or to a boundary.
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"
#include "fuzz/mutators/values.h"

namespace offtrace::fuzz {

bool change_constant(const Mutation& mutation) {
  const auto site = pick_value(mutation.program, mutation.random, is_literal);
  if (site) *site->node = nearby_literal(*site->node, mutation.random);
  return site.has_value();
}

}  // namespace offtrace::fuzz
