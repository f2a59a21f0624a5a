// Removes a statement, which keeps a corpus from only growing.
#include <algorithm>

#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {

bool remove_statement(const Mutation& mutation) {
  const auto site = pick_statement(mutation.program, mutation.random, [](const Node& node) {
    return !node.is(Kind::Return) && !node.is(Kind::For);
  });
  if (!site) return false;
  const Node& doomed = *site->position();
  // What follows needs a variable's first assignment.
  const bool stores = doomed.is(Kind::ExpressionStatement) &&
                      (doomed[0].is(Kind::Assign) || doomed[0].is(Kind::AssignReference));
  const std::vector<std::string>& defined = site->visible.readable;
  if (stores && doomed[0][0].is(Kind::Variable) &&
      std::ranges::find(defined, doomed[0][0].text) == defined.end()) {
    return false;
  }
  site->block->children.erase(site->position());
  return true;
}

}  // namespace offtrace::fuzz
