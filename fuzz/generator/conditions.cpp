// Tests, and the expressions that choose a value by one. Each becomes a guard in a trace.
#include <algorithm>
#include <bit>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

const Place* find_clock(Context& context) {
  if (context.scope.purity == Purity::Constant) return nullptr;
  const Place* chosen = nullptr;
  std::size_t total = 0;
  for (const Place& place : context.scope.variables) {
    if (place.range == 0) continue;
    const std::size_t weight = std::min(place.range, 20);
    total += weight;
    if (context.random.below(total) < weight) chosen = &place;
  }
  return chosen;
}

Operator equality(Context& context) {
  using enum Operator;
  return context.favourite({Identical, NotIdentical, Equal, NotEqual});
}

}  // namespace

Operator ordering(Context& context) {
  using enum Operator;
  return context.favourite(
      {Identical, NotIdentical, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual});
}

Node late_condition(Context& context) {
  const Place* clock = find_clock(context);
  if (clock == nullptr) return context.condition();
  context.charge(3);
  const int moment = context.random.between(clock->range / 2, clock->range - 1);
  const Operator op = context.random.one_of(
      {Operator::Identical, Operator::Equal, Operator::GreaterOrEqual, Operator::GreaterOrEqual});
  return binary(op, clock->node, integer(moment));
}

Node time_of(Context& context, int range) {
  const Place* clock = find_clock(context);
  if (clock == nullptr) return none();
  const int slowing = std::bit_width(static_cast<unsigned>(clock->range / range)) - 1;
  return slowing <= 0 ? clock->node : binary(Operator::ShiftRight, clock->node, integer(slowing));
}

Node rare_condition(Context& context) {
  if (context.random.percent(55)) return late_condition(context);
  Node test = context.condition();
  if (context.random.percent(50)) return test;
  return binary(Operator::LogicalAnd, std::move(test), late_condition(context));
}

Node comparison(Context& context, Type /*type*/) {
  const Type compared = context.storable_type(kScalars | Type::Row);
  if (compared == Type::Row) {
    // Objects and closures have no order.
    if (!kScalars.has(context.program.row_element)) return none();
    return context.operation(equality(context), compared, compared);
  }
  const Operator op = ordering(context);
  Node left = context.expression(compared);
  const Type other = context.random.percent(25) ? context.storable_type(kScalars) : compared;
  if (left.is(Kind::Variable) && context.random.percent(4)) return binary(op, left, left);
  Node right = context.random.percent(40) ? literal(context, other) : context.expression(other);
  return context.commuted(op, std::move(left), std::move(right));
}

// An operation's result against 0, for which the processor's flags may already hold the answer. A
// remainder is also tested for 1, which its low bits alone do not answer.
Node zero_test(Context& context, Type /*type*/) {
  using enum Operator;
  const Operator op = context.favourite({BitAnd, BitAnd, BitOr, BitXor, Add, Subtract, Modulo});
  const bool any_number = (op == Add || op == Subtract) && context.random.percent(30);
  const Type operands = any_number ? Type::Number : Type::Int;
  Node left = context.leaf(operands);
  Node right = op == Modulo || context.random.percent(60) ? literal(context, Type::Divisor)
                                                          : context.leaf(operands);
  Node result = binary(op, std::move(left), std::move(right));
  const int other = op == Modulo ? context.random.one_of({0, 1, 1}) : 0;
  return context.commuted(ordering(context), std::move(result), integer(other));
}

Node periodic_test(Context& context, Type /*type*/) {
  const Place* clock = find_clock(context);
  if (clock == nullptr) return none();
  context.charge(3);
  const int period = context.random.one_of({2, 3, 3, 4, 5, 7});
  Node phase = binary(Operator::Modulo, clock->node, integer(period));
  const Operator op = ordering(context);
  return binary(op, std::move(phase), integer(context.random.between(1, period - 1)));
}

Node late_test(Context& context, Type /*type*/) {
  return find_clock(context) == nullptr ? none() : late_condition(context);
}

// Positive while the code warms up, then 0, and then negative.
Node countdown(Context& context, Type /*type*/) {
  const Place* clock = find_clock(context);
  if (clock == nullptr) return none();
  context.charge(2);
  const int moment = context.random.between(clock->range / 2, clock->range - 1);
  return binary(Operator::Subtract, integer(moment), clock->node);
}

Node logical(Context& context, Type /*type*/) {
  using enum Operator;
  if (context.random.percent(20)) return unary(Not, context.condition());
  const Operator op =
      context.random.percent(8) ? LogicalXor : context.favourite({LogicalAnd, LogicalOr});
  return context.operation(op, Type::Bool, Type::Bool);
}

Node type_test(Context& context, Type /*type*/) {
  Node value = context.leaf(context.random.percent(60) ? Type::Loose : Type::Any);
  if (context.random.percent(30)) {
    Node special = context.random.percent(50) ? null() : literal(context, Type::Bool);
    return binary(equality(context), std::move(value), std::move(special));
  }
  const char* test = context.random.one_of(
      {"is_int", "is_int", "is_float", "is_float", "is_string", "is_bool", "is_null", "is_array"});
  return call(test, nodes(std::move(value)));
}

Node presence_test(Context& context, Type /*type*/) {
  auto place = find_place(context, kData, Use::Read);
  if (!place || place->node.is(Kind::Constant) || place->node.is(Kind::ClassConstant)) {
    return none();
  }
  if (kArrays.has(place->type) && !place->optional && context.random.percent(15))
    return binary(Operator::Identical, std::move(place->node), array({}));
  if (kArrays.has(place->type) || kStrings.has(place->type)) {
    place->node = index(std::move(place->node), context.expression(Type::Tiny));
  } else if (!place->optional && place->type != Type::Loose && context.random.percent(75)) {
    return none();
  }
  return node(context.random.percent(70) ? Kind::Isset : Kind::Empty,
              nodes(std::move(place->node)));
}

// On a literal array, PHP compiles in_array() to a lookup.
Node membership(Context& context, Type /*type*/) {
  const Type sought = context.uses(Feature::Strings, 50) ? Type::Word : Type::Small;
  Node needle = context.expression(context.random.percent(75) ? sought : Type::Loose);
  Nodes haystack;
  for (int count = context.random.between(1, 4); count > 0; --count)
    haystack.push_back(literal(context, sought));
  context.charge(4);
  return call("in_array",
              nodes(std::move(needle), array(std::move(haystack)), literal(context, Type::Bool)));
}

Node three_way(Context& context, Type /*type*/) {
  const Type compared = context.storable_type(kScalars);
  return context.operation(Operator::Spaceship, compared, compared);
}

Node choice(Context& context, Type type) {
  Node test = context.condition();
  Node then = context.expression(type);
  return conditional(std::move(test), std::move(then), context.expression(type));
}

Node fallback(Context& context, Type type) {
  Node first = context.expression(type);
  if (type == Type::Loose && context.random.percent(60)) {
    return binary(Operator::Coalesce, std::move(first), context.expression(type));
  }
  return conditional(std::move(first), none(), context.expression(type));
}

// Uses a variable where a comparison has just narrowed its range.
Node narrowed(Context& context, Type type) {
  auto subject = find_variable(context, fitting(Type::Loose), Use::Update);
  if (!subject) return none();
  const Operator op = ordering(context);
  Node test = binary(op, subject->node, literal(context, subject->type));
  Node used = std::move(subject->node);
  if (type == Type::Number || context.random.percent(50)) {
    const Operator step =
        context.favourite({Operator::Add, Operator::Subtract, Operator::Multiply});
    used = binary(step, std::move(used), literal(context, Type::Tiny));
  }
  if (type == Type::Float) used = unary(Operator::CastFloat, std::move(used));
  if (type == Type::Int) used = unary(Operator::Silence, unary(Operator::CastInt, std::move(used)));
  Node other = context.leaf(type);
  if (context.random.percent(50)) std::swap(used, other);
  return conditional(std::move(test), std::move(used), std::move(other));
}

Node match_value(Context& context, Type type) {
  const Type subject_type =
      context.random.percent(70) ? Type::Index : context.storable_type(kScalars);
  Node subject = context.expression(subject_type);
  Nodes arms;
  for (int count = context.random.between(1, 3); count > 0; --count) {
    Nodes values = nodes(literal(context, subject_type));
    if (context.random.percent(30)) values.push_back(literal(context, subject_type));
    arms.push_back(node(Kind::MatchArm, nodes(list(std::move(values)), context.expression(type))));
  }
  if (!context.scope.at.may_throw || context.random.percent(60)) {
    arms.push_back(node(Kind::MatchArm, nodes(list(), context.expression(type))));
  }
  return node(Kind::Match, nodes(std::move(subject), list(std::move(arms))));
}

void declare_enum(Context& context) {
  Nodes cases;
  for (const char* label : {"Clubs", "Diamonds", "Hearts", "Spades"}) {
    cases.push_back(named(Kind::EnumCase, label, nodes(integer(std::ssize(cases)))));
  }
  context.program.statements.push_back(
      with(Flag::Enum,
           named(Kind::ClassLike, "Suit", nodes(name("int"), list(), list(std::move(cases))))));
}

Node enum_value(Context& context, Type type) {
  context.charge(5);
  if (type == Type::Tiny && context.random.percent(50)) {
    Node found = static_call("Suit", "tryFrom", nodes(context.expression(Type::Tiny)));
    return binary(Operator::Coalesce, with(Flag::Nullsafe, property(std::move(found), "value")),
                  integer(-1));
  }
  Node suit = static_call("Suit", "from", nodes(context.expression(Type::Index)));
  if (type == Type::Tiny) return property(std::move(suit), "value");
  return binary(equality(context), std::move(suit), class_constant("Suit", "Hearts"));
}

}  // namespace offtrace::fuzz
