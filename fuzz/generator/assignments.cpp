// Stores to places of every sort, as statements and with their result used.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

Node stepped(Context& context, const Place& place) {
  using enum Operator;
  return unary(context.favourite({PreIncrement, PostIncrement, PreDecrement, PostDecrement}),
               place.node);
}

Node combined(Context& context, const Place& place, Operator op, Type operand) {
  const Override depth(context.scope.depth, context.scope.depth + 1);
  if (op == Operator::ShiftLeft || op == Operator::ShiftRight) {
    return compound_assign(op, place.node, shift_count(context));
  }
  if (op == Operator::Modulo || op == Operator::Divide) operand = Type::Divisor;
  if (context.random.percent(30)) return compound_assign(op, place.node, literal(context, operand));
  if (operand == place.type && op != Operator::Multiply && context.random.percent(12)) {
    return compound_assign(op, place.node, context.commuted(op, place.node, context.leaf(operand)));
  }
  return compound_assign(op, place.node, context.expression(operand));
}

Node updated_integer(Context& context, const Place& place) {
  using enum Operator;
  // An Int may overflow only where a type declaration turns that into an exception.
  const bool may_step = place.type == Type::Small || (place.checked && context.scope.at.may_throw);
  if (may_step && context.random.percent(65)) {
    if (context.random.percent(40)) return stepped(context, place);
    return combined(context, place, context.favourite({Add, Subtract}), Type::Tiny);
  }
  Operator op = context.favourite({BitAnd, BitOr, BitXor, BitXor});
  if (context.random.percent(20)) {
    op = context.favourite({Modulo, ShiftRight, place.type == Type::Int ? ShiftLeft : ShiftRight});
  }
  return combined(context, place, op, place.type);
}

Node updated_number(Context& context, const Place& place) {
  using enum Operator;
  // Stepping null or a boolean earns a warning.
  const bool may_step = place.type != Type::Loose || context.has(Feature::Coercions);
  if (may_step && context.random.percent(25)) return stepped(context, place);
  if (place.type != Type::Float && context.uses(Feature::Coercions, 25)) {
    return combined(context, place, context.favourite({BitAnd, BitOr, BitXor, Modulo}), Type::Int);
  }
  if (context.uses(Feature::Floats, 10)) return combined(context, place, Divide, Type::Divisor);
  return combined(context, place, context.favourite({Add, Add, Subtract, Multiply}), Type::Loose);
}

}  // namespace

Node for_declaration(Context& context, Type type) {
  if (type == Type::Float && context.random.percent(35))
    return context.expression(context.random.one_of({Type::Small, Type::Number}));
  if (!kNumbers.has(type)) return context.expression(type);
  Node value = context.expression(type);
  if (context.scope.at.may_throw && context.random.percent(15)) {
    return conditional(late_condition(context), array(), std::move(value));
  }
  if (type == Type::Small && !context.has(Feature::StrictTypes) && context.random.percent(10)) {
    const Operator cast = context.random.one_of({Operator::CastFloat, Operator::CastString});
    return unary(cast, std::move(value));
  }
  return value;
}

Node assigned(Context& context, const Place& place) {
  context.charge(1);
  if (!place.checked || place.optional) return assign(place.node, context.expression(place.type));
  return assign(place.node, for_declaration(context, place.type));
}

Node updated(Context& context, const Place& place) {
  context.charge(2);
  if (place.optional || (place.type == Type::Loose && context.random.percent(15))) {
    return compound_assign(Operator::Coalesce, place.node, context.expression(place.type));
  }
  switch (place.type) {
    case Type::Small:
    case Type::Int: return updated_integer(context, place);
    case Type::Float:
    case Type::Number:
    case Type::Loose: return updated_number(context, place);
    case Type::Text: return combined(context, place, Operator::Concat, Type::Word);
    case Type::Map: return compound_assign(Operator::Add, place.node, literal(context, Type::Map));
    default: return none();
  }
}

Node changed(Context& context, const Place& place) {
  Node change = updated(context, place);
  return statement(change.present() ? std::move(change) : assigned(context, place));
}

Node used_assignment(Context& context, Type type) {
  const auto target = find_place(context, fitting(type), Use::Write);
  return target ? assigned(context, *target) : none();
}

Node used_update(Context& context, Type type) {
  const auto target = find_place(context, fitting(type), Use::Write);
  return target ? updated(context, *target) : none();
}

bool assignment(Context& context, Nodes& out) {
  const auto target = find_place(context, kEveryType, Use::Write);
  if (target) out.push_back(statement(assigned(context, *target)));
  return target.has_value();
}

bool update(Context& context, Nodes& out) {
  const auto target =
      find_place(context, kNumbers | Type::Loose | Type::Text | Type::Map, Use::Write);
  if (target) out.push_back(statement(updated(context, *target)));
  return target.has_value();
}

// A variable that does not exist on the first pass, and lives only to the end of its block.
bool temporary(Context& context, Nodes& out) {
  const Type type = context.random.percent(25) ? Type::Tiny : context.storable_type();
  context.declare(out, type, context.expression(type));
  context.add_statement(out);
  return true;
}

// The old value and the new are both live in what follows.
bool copy_then_update(Context& context, Nodes& out) {
  const auto source = find_place(context, fitting(Type::Any), Use::Update);
  if (!source) return false;
  Place copy;
  if (auto existing = find_variable(context, source->type, Use::Update);
      existing && existing->node != source->node) {
    copy = std::move(*existing);
    out.push_back(statement(assign(copy.node, source->node)));
  } else {
    copy = context.declare(out, source->type, source->node);
  }
  out.push_back(changed(context, *source));
  context.add_statements(out, 0, 1);
  if (Node kept = record(context, copy.node, copy.type); kept.present())
    out.push_back(std::move(kept));
  return true;
}

// Loop-carried variables that trade places, which takes a parallel move at the loop's edge.
bool rotation(Context& context, Nodes& out) {
  const auto first = find_variable(context, kEveryType, Use::Update);
  if (!first) return false;
  Nodes ring;
  for (const Place& place : context.scope.variables) {
    if (place.type == first->type && place.writable && !place.optional) ring.push_back(place.node);
  }
  if (ring.size() < 2) return false;
  context.random.shuffle(ring);
  ring.resize(context.random.between(2, static_cast<int>(ring.size())));
  context.charge(2.0 * static_cast<double>(ring.size()));

  if (context.uses(Feature::Destructuring, 60)) {
    Nodes rotated(ring.begin() + 1, ring.end());
    rotated.push_back(ring.front());
    out.push_back(statement(assign(array(std::move(ring)), array(std::move(rotated)))));
    return true;
  }
  ring.push_back(context.declare(out, first->type, ring.front()).node);
  for (std::size_t at = 0; at + 1 < ring.size(); ++at) {
    out.push_back(statement(assign(ring[at], ring[at + 1])));
  }
  return true;
}

bool removal(Context& context, Nodes& out) {
  const auto target = find_place(context, kData, Use::Remove);
  if (target) out.push_back(node(Kind::Unset, nodes(target->node)));
  return target.has_value();
}

}  // namespace offtrace::fuzz
