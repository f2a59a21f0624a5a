// Has the generator write new code over the variables in scope.
#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {

bool insert_statement(const Mutation& mutation) {
  const auto gap = pick_gap(mutation.program, mutation.random);
  if (!gap || gap->visible.readable.empty()) return false;
  const Nodes code =
      generate_statements(mutation.random.next(), gap->visible.readable, gap->visible.writable);
  gap->block->children.insert(gap->position(), code.begin(), code.end());
  return !code.empty();
}

}  // namespace offtrace::fuzz
