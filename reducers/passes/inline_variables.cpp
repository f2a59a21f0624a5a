// Puts the value of an assignment where its variable is read, and removes variables altogether.
#include <algorithm>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// The statement `$variable = value;` that this mention starts, or null.
const Site* assignment_at(const Site& mention) {
  const bool assigns = mention.is_in(Kind::Assign) && mention.index == 0 &&
                       mention.parent->is_in(Kind::ExpressionStatement);
  return assigns ? mention.statement : nullptr;
}

// Covers the reads between one assignment and the next change. In a loop that is only a guess.
void propose_forwarding(const Variable& variable, std::size_t position, Edits& edits) {
  const Site* assignment = assignment_at(*variable.mentions[position]);
  if (assignment == nullptr) return;
  std::vector<const Node*> reads;
  const Site* change = nullptr;
  for (const Site* mention : std::span(variable.mentions).subspan(position + 1)) {
    // The right side of the next assignment still reads the old value.
    if (change != nullptr && !change->statement->contains(*mention)) break;
    if (!mention->is_value()) change = mention;
    if (mention->is_value() && !assignment->contains(*mention)) reads.push_back(&mention->node);
  }
  if (reads.empty()) return;
  edits.emplace_back([assignment, reads](Rewrite& rewrite) {
    for (const Node* read : reads) rewrite.replace(*read, assignment->node[0][1]);
    rewrite.remove(assignment->node);
  });
}

// `$a = 1; $a += $b;` becomes `$a = 1 + $b;`.
void propose_folding(const Variable& variable, std::size_t position, Edits& edits) {
  const Site* assignment = assignment_at(*variable.mentions[position]);
  if (assignment == nullptr || position + 1 == variable.mentions.size()) return;
  const Site& next = *variable.mentions[position + 1];
  if (!next.is_in(Kind::CompoundAssign) || next.index != 0) return;
  edits.emplace_back([assignment, &update = next.parent->node](Rewrite& rewrite) {
    rewrite.remove(assignment->node);
    rewrite.replace(
        update,
        build::assign(update[0], build::binary(update.op, assignment->node[0][1], update[1])));
  });
}

// Deletes every statement that changes the variable, and reads `value` in its place.
Edit eliminating(const Variable& variable, Node value) {
  return [mentions = variable.mentions, value = std::move(value)](Rewrite& rewrite) {
    for (const Site* mention : mentions) {
      if (mention->is_value()) rewrite.replace(mention->node, value);
    }
    for (const Site* mention : mentions) {
      if (mention->is_changed()) rewrite.remove(mention->statement->node);
    }
  };
}

void propose_elimination(const Variable& variable, Edits& edits) {
  const bool is_plain =
      std::all_of(variable.mentions.begin(), variable.mentions.end(), [](const Site* mention) {
        return mention->is_value() ||
               (mention->is_changed() && mention->statement->is(Kind::ExpressionStatement));
      });
  if (!is_plain) return;
  const Site* first = assignment_at(*variable.mentions[0]);
  const bool starts_literal = first != nullptr && is_literal(first->node[0][1]);
  edits.push_back(eliminating(variable, starts_literal ? first->node[0][1] : build::integer(0)));
}

// `const A = 1;` is a variable that never changes.
void propose_constant(const Outline& outline, const Site& declarator, const Symbol& symbol,
                      Edits& edits) {
  edits.emplace_back([&outline, &declarator, symbol](Rewrite& rewrite) {
    for (const Site& site : outline) {
      if (used_by(site) != symbol) continue;
      rewrite.replace(site.is(Kind::Constant) ? site.node : site.parent->node, declarator.node[0]);
    }
    const bool is_alone = declarator.parent->node.children.size() == 1;
    rewrite.remove(is_alone ? declarator.statement->node : declarator.node);
  });
}

}  // namespace

bool inline_variables(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Variable& variable : variables_of(outline)) {
      propose_elimination(variable, edits);
      for (std::size_t position = 0; position < variable.mentions.size(); ++position) {
        propose_forwarding(variable, position, edits);
        propose_folding(variable, position, edits);
      }
    }
    for (const Site& site : outline) {
      const std::optional<Symbol> symbol =
          site.is(Kind::Declarator) ? declared_by(site) : std::nullopt;
      if (symbol && symbol->space == Symbol::Space::Constant)
        propose_constant(outline, site, *symbol, edits);
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
