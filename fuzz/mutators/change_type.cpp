// Gives a number another type: always, or only once a loop is under way.
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"
#include "fuzz/mutators/values.h"

namespace offtrace::fuzz {

bool change_type(const Mutation& mutation) {
  support::Random& random = mutation.random;
  const auto site = pick_value(mutation.program, random, [](const Node& node) {
    const bool arithmetic = node.op >= Operator::Add && node.op <= Operator::Modulo;
    return arithmetic || (is_literal(node) && !node.is(Kind::String));
  });
  if (!site) return false;

  Node& usual = *site->node;
  Node changed =
      is_literal(usual)
          ? retyped_literal(usual, random)
          : unary(random.one_of({Operator::CastFloat, Operator::CastInt, Operator::CastString}),
                  usual);
  const std::string counter = pick_namesake(site->visible.readable, "i", random);
  if (!counter.empty() && random.percent(60)) {
    Node late = binary(Operator::Greater, variable(counter), integer(random.one_of({2, 3, 6, 15})));
    changed = conditional(std::move(late), std::move(changed), usual);
  }
  usual = std::move(changed);
  return true;
}

}  // namespace offtrace::fuzz
