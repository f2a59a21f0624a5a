// Makes one variable do the work of two, which saves the statement that sets the other up.
#include <algorithm>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// Pairs grow with the square, so each variable meets only its neighbours.
constexpr std::size_t kReach = 6;

bool starts_with_assignment(const Variable& variable) {
  const Site& first = *variable.mentions[0];
  return first.is_in(Kind::Assign) && first.is_changed() &&
         first.parent->is_in(Kind::ExpressionStatement);
}

bool is_loop_counter(const Variable& variable) {
  return variable.mentions[0]->is_changed() && is_loop(variable.mentions[0]->statement->node);
}

Edit merging(const Variable& dropped, const Variable& kept) {
  return [mentions = dropped.mentions, name = kept.name](Rewrite& rewrite) {
    for (const Site* mention : mentions) rewrite.rename(mention->node, name);
    rewrite.remove(mentions[0]->statement->node);
  };
}

}  // namespace

bool merge_variables(Search& search) {
  return search.shrink([](const Outline& outline) {
    const std::vector<Variable> variables = variables_of(outline);
    Edits edits;
    for (std::size_t index = 0; index < variables.size(); ++index) {
      const Variable& dropped = variables[index];
      if (!starts_with_assignment(dropped)) continue;
      const bool changes_again = std::any_of(dropped.mentions.begin() + 1, dropped.mentions.end(),
                                             [](const Site* site) { return site->is_changed(); });
      const std::size_t end = std::min(variables.size(), index + kReach + 1);
      for (std::size_t other = index - std::min(index, kReach); other < end; ++other) {
        const Variable& kept = variables[other];
        // A counter that something else writes to makes a loop that is hard to follow.
        if (other == index || kept.scope != dropped.scope ||
            (changes_again && is_loop_counter(kept)))
          continue;
        edits.push_back(merging(dropped, kept));
      }
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
