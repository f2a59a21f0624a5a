// The same thing twice, with other code in between: the food of common-subexpression
// elimination, load forwarding and dead-store removal.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// Branches on the test, in a statement or inside an expression.
void add_use_of(Context& context, Nodes& out, const Node& test) {
  context.charge(4);
  if (context.random.percent(45)) {
    if (const auto target = find_place(context, kScalars, Use::Write)) {
      const Override depth(context.scope.depth, 1);
      Node then = context.expression(target->type);
      Node chosen = conditional(test, std::move(then), context.expression(target->type));
      out.push_back(statement(assign(target->node, std::move(chosen))));
      return;
    }
  }
  out.push_back(if_then(test, context.body(2, 0.5)));
}

}  // namespace

Node recalled(Context& context, Type type) {
  if (context.scope.purity != Purity::Free) return none();
  const Remembered* chosen = nullptr;
  std::size_t count = 0;
  for (const Remembered& earlier : context.scope.expressions) {
    if (fitting(type).has(earlier.type) && context.random.below(++count) == 0) chosen = &earlier;
  }
  if (chosen == nullptr) return none();
  context.charge(4);
  return chosen->node;
}

// x op (x op y), in any order, and now and then with two different operators or no y.
Node nested_operand(Context& context, Type type) {
  using enum Operator;
  const auto draw_operator = [&] {
    return type == Type::Number ? context.favourite({Add, Subtract, Multiply})
                                : context.favourite({BitAnd, BitOr, BitXor});
  };
  const Operator outer = draw_operator();
  const Operator inner = context.random.percent(60) ? outer : draw_operator();
  Node twice = context.leaf(type);
  Node other = twice;
  if (context.random.percent(85)) other = context.commuted(inner, twice, context.leaf(type));
  return context.commuted(outer, std::move(twice), std::move(other));
}

bool same_test_twice(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  Node test;
  {
    // Calls are paid for once, so they stay out of what is written twice.
    const Override purity(context.scope.purity, Purity::NoEffects);
    test = context.condition();
  }
  add_use_of(context, out, test);
  context.add_statements(out, 0, 2);
  add_use_of(context, out, test);
  return true;
}

bool repeated_statement(Context& context, Nodes& out) {
  if (context.scope.statements.empty()) return false;
  context.charge(6);
  out.push_back(context.random.pick(context.scope.statements));
  return true;
}

// The first store is dead unless something in between reads it or leaves.
bool store_twice(Context& context, Nodes& out) {
  const auto target = find_place(context, kScalars, Use::Write);
  if (!target) return false;
  const auto store = [&] {
    Node value =
        context.random.percent(45) ? literal(context, target->type) : context.leaf(target->type);
    return statement(assign(target->node, std::move(value)));
  };
  const Node first = store();
  out.push_back(first);
  if (!context.random.percent(35) || !guarded_jump(context, out)) context.add_statements(out, 0, 2);
  out.push_back(context.random.percent(20) ? first : store());
  return true;
}

bool undone_store(Context& context, Nodes& out) {
  const auto target = find_place(context, kScalars | Type::Row, Use::Update);
  if (!target) return false;
  const Node saved = context.declare(out, target->type, target->node).node;
  out.push_back(statement(assigned(context, *target)));
  context.add_statements(out, 0, 2);
  out.push_back(statement(assign(target->node, saved)));
  return true;
}

}  // namespace offtrace::fuzz
