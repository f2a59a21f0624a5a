// Swaps an operator for another that takes the same operands.
#include <algorithm>

#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {
namespace {

using enum Operator;

// The operators of a family are neighbours in the table of ast.h.
struct Family {
  Operator first;
  Operator last;
};

constexpr Family kFamilies[] = {
    {Add, Multiply},
    {Divide, Modulo},
    {ShiftLeft, ShiftRight},
    {BitAnd, BitXor},
    {Equal, GreaterOrEqual},
    {LogicalAnd, LogicalXor},
    {PreIncrement, PostDecrement},
    {CastInt, CastFloat},
};

const Family* family_of(const Node& node) {
  const Operator op = node.op;
  return std::ranges::find_if(
      kFamilies, [op](Family family) { return op >= family.first && op <= family.last; });
}

bool has_family(const Node& node) {
  return family_of(node) != std::end(kFamilies);
}

}  // namespace

bool change_operator(const Mutation& mutation) {
  Node* chosen = nullptr;
  if (mutation.random.percent(25)) {
    // Updates such as `$a += 1;` are statements, whose value nothing reads.
    const auto site = pick_statement(mutation.program, mutation.random, [](const Node& node) {
      return node.is(Kind::ExpressionStatement) && has_family(node[0]);
    });
    if (site) chosen = &(*site->position())[0];
  } else if (const auto site = pick_value(mutation.program, mutation.random, has_family)) {
    chosen = site->node;
  }
  if (chosen == nullptr) return false;

  const int first = static_cast<int>(family_of(*chosen)->first);
  const int size = static_cast<int>(family_of(*chosen)->last) - first + 1;
  const int shifted = static_cast<int>(chosen->op) - first + mutation.random.between(1, size - 1);
  chosen->op = static_cast<Operator>(first + shifted % size);
  return true;
}

}  // namespace offtrace::fuzz
