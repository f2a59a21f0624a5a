// Reads another variable, or a variable where there was an int.
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {

bool change_variable(const Mutation& mutation) {
  const auto site = pick_value(mutation.program, mutation.random, [](const Node& node) {
    return node.is(Kind::Variable) || node.is(Kind::Integer);
  });
  if (!site) return false;
  const std::vector<std::string>& names = site->visible.readable;
  const std::string like =
      site->node->is(Kind::Variable) ? site->node->text : mutation.random.one_of({"i", "k", "n"});
  std::string other = pick_namesake(names, like, mutation.random);
  if (other.empty() || other == site->node->text) return false;
  *site->node = variable(std::move(other));
  return true;
}

}  // namespace offtrace::fuzz
