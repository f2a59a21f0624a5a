// Variables of no fixed type. A JIT may hold one in a register on this path, and must count its
// references on that. With the feature Juggling they also meet operators that do not suit them.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// What the share of operations that throw is taken to add.
constexpr double kRiskCost = 10;

// Statements in which the variable is known to hold a `type`, and is kept so.
void add_statements_knowing(Context& context, Nodes& out, const Node& subject, Type type) {
  Scope& scope = context.scope;
  std::vector<Place> known = scope.variables;
  for (Place& place : known) {
    if (place.node != subject) continue;
    place.type = type;
    place.pinned = true;
  }
  const Override variables(scope.variables, std::move(known));
  const Override statements(scope.statements, {});
  const Override expressions(scope.expressions, {});
  if (context.random.percent(60)) out.push_back(changed(context, {subject, type}));
  context.add_statements(out, 0, 2);
  if (Node kept = record(context, subject, type); kept.present()) out.push_back(std::move(kept));
}

Node any_variable(Context& context, Nodes& out) {
  if (auto found = find_variable(context, Type::Any, Use::Write)) return std::move(found->node);
  return context.declare(out, Type::Any, context.expression(Type::Any)).node;
}

Node now_and_then_odd(Context& context, Type usual) {
  const Override depth(context.scope.depth, context.scope.depth + 1);
  Node test = rare_condition(context);
  Node odd = odd_value(context);
  return conditional(std::move(test), std::move(odd), context.expression(usual));
}

// An operand that is most often a `usual`, so that traces are recorded for that type.
Node suspect(Context& context, Type usual) {
  const auto found = find_variable(context, Type::Any, Use::Read);
  return found && context.random.percent(45) ? found->node : now_and_then_odd(context, usual);
}

Node suspect_element(Context& context) {
  Node container = suspect(context, context.random.one_of({Type::Row, Type::Map, Type::Word}));
  return index(std::move(container), context.random.percent(50) ? suspect(context, Type::Index)
                                                                : context.expression(Type::Index));
}

Node juggled_number(Context& context, Type type) {
  using enum Operator;
  Node operand = suspect(context, type);
  if (type == Type::Number) {
    const Operator op = context.favourite({Add, Subtract, Multiply, Divide});
    return context.commuted(op, std::move(operand), context.expression(Type::Loose));
  }
  if (context.random.percent(20)) return unary(CastInt, std::move(operand));
  const Operator op = context.favourite({BitAnd, BitOr, BitXor, Modulo, ShiftLeft, ShiftRight});
  return context.commuted(op, std::move(operand), context.expression(Type::Tiny));
}

Node juggled_test(Context& context) {
  if (context.random.percent(35)) {
    const Kind test = context.random.percent(70) ? Kind::Isset : Kind::Empty;
    return node(test, nodes(suspect_element(context)));
  }
  const Type usual = context.storable_type(kData);
  const Operator op = ordering(context);
  Node operand = suspect(context, usual);
  return context.commuted(op, std::move(operand), context.leaf(usual));
}

Node juggled_value(Context& context) {
  switch (context.random.below(6)) {
    case 0: {
      Node element = suspect_element(context);
      return binary(Operator::Coalesce, std::move(element), context.leaf(Type::Any));
    }
    case 1: {
      const std::vector<Property>& members = context.program.properties;
      if (members.empty()) return property(suspect(context, Type::Int), "extra");
      Node object = suspect(context, Type::Object);
      return property(std::move(object), context.random.pick(members).place.node.text);
    }
    case 2: {
      Node operand = suspect(context, Type::Word);
      return context.commuted(Operator::Concat, std::move(operand), context.leaf(Type::Word));
    }
    case 3: {
      using enum Operator;
      const Operator op = context.favourite({CastArray, CastString, CastFloat, BitNot, Minus});
      return unary(op, suspect(context, Type::Int));
    }
    default: return suspect_element(context);
  }
}

// The operand is a scalar, so that no value comes to hold or to double itself.
Node juggled_update(Context& context, Node place) {
  using enum Operator;
  if (context.random.percent(30)) {
    return unary(context.favourite({PreIncrement, PostIncrement, PreDecrement, PostDecrement}),
                 std::move(place));
  }
  const Operator op =
      context.favourite({Add, Subtract, Multiply, Divide, Modulo, BitAnd, BitOr, Concat, Coalesce});
  return compound_assign(op, std::move(place), context.expression(Type::Loose));
}

// Keys are small, since a string would be padded out to a large one.
Node juggled_store(Context& context, const Node& container, bool may_append) {
  const Override purity(context.scope.purity, Purity::NoEffects);
  if (may_append && context.random.percent(20))
    return statement(assign(index(container), context.expression(Type::Loose)));
  Node place = container;
  for (int keys = context.random.one_of({1, 1, 1, 2}); keys > 0; --keys) {
    place = context.random.percent(10) ? property(std::move(place), "extra")
            : context.random.percent(40)
                ? index(std::move(place), now_and_then_odd(context, Type::Index))
                : index(std::move(place), context.expression(Type::Index));
  }
  if (context.random.percent(15)) return node(Kind::Unset, nodes(std::move(place)));
  if (context.random.percent(50)) return statement(juggled_update(context, std::move(place)));
  return statement(assign(std::move(place), context.expression(Type::Loose)));
}

}  // namespace

bool repurposing(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const Node subject = any_variable(context, out);
  const Type type = context.storable_type(kData);
  out.push_back(statement(assign(subject, context.expression(type))));
  add_statements_knowing(context, out, subject, type);
  return true;
}

bool type_branch(Context& context, Nodes& out) {
  constexpr std::array<std::pair<const char*, Type>, 5> kTests = {{{"is_int", Type::Int},
                                                                   {"is_int", Type::Number},
                                                                   {"is_float", Type::Float},
                                                                   {"is_bool", Type::Bool},
                                                                   {"is_null", Type::Loose}}};
  if (!context.has_room()) return false;
  const Node subject = any_variable(context, out);
  const auto [test, type] = context.random.pick(kTests);
  Nodes then;
  {
    const Nested nested(context, 0.5);
    add_statements_knowing(context, then, subject, type);
  }
  Node otherwise = context.random.percent(50) ? block(context.body(2, 0.5)) : none();
  out.push_back(if_then(call(test, nodes(subject)), std::move(then), std::move(otherwise)));
  return true;
}

Node juggled(Context& context, Type type) {
  if (!context.scope.at.may_throw || context.scope.purity == Purity::Constant) return none();
  context.charge(kRiskCost);
  switch (type) {
    case Type::Small:
      if (context.random.percent(50)) return call("strlen", nodes(suspect(context, Type::Word)));
      return call("count", nodes(suspect(context, Type::Row)));
    case Type::Bool: return juggled_test(context);
    case Type::Any: return juggled_value(context);
    default: return juggled_number(context, type);
  }
}

bool juggling(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const Node subject = any_variable(context, out);
  const Type usual =
      context.random.one_of({Type::Int, Type::Loose, Type::Row, Type::Map, Type::Word});
  const bool renewed = context.random.percent(55);
  if (renewed) out.push_back(statement(assign(subject, now_and_then_odd(context, usual))));
  if (context.random.percent(15))
    out.push_back(if_then(rare_condition(context), nodes(node(Kind::Unset, nodes(subject)))));
  add_where_caught(context, out, [&](Nodes& code) {
    context.charge(kRiskCost);
    if (context.random.percent(40)) {
      const Type result =
          context.random.one_of({Type::Int, Type::Number, Type::Bool, Type::Any, Type::Any});
      Node value = juggled(context, result);
      const auto target = find_variable(context, result | Type::Any, Use::Write);
      const bool fits = target && !target->checked;
      code.push_back(statement(assign(fits ? target->node : subject, std::move(value))));
    } else if (fitting(Type::Loose).has(usual)) {
      code.push_back(statement(juggled_update(context, subject)));
    } else {
      code.push_back(juggled_store(context, subject, renewed));
    }
  });
  return true;
}

}  // namespace offtrace::fuzz
