// Strings. An expression has at most one Text operand, so no string can double in a loop.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {

Node concatenation(Context& context, Type type) {
  context.charge(3);
  if (!context.program.classes.empty() && context.uses(Feature::Stringable, 50)) {
    context.charge(8);
    Node object = context.leaf(Type::Object);
    return context.commuted(Operator::Concat, std::move(object), literal(context, Type::Word));
  }
  if (type == Type::Word) {
    Node word = literal(context, Type::Word);
    Node other =
        context.random.percent(75) ? context.expression(Type::Int) : context.leaf(Type::Bool);
    return context.commuted(Operator::Concat, std::move(word), std::move(other));
  }
  Node text = context.expression(Type::Text);
  Node other = context.expression(context.random.percent(70) ? Type::Word : Type::Int);
  return context.commuted(Operator::Concat, std::move(text), std::move(other));
}

Node interpolation(Context& context, Type /*type*/) {
  Nodes pieces;
  for (int count = context.random.between(1, 3); count > 0; --count) {
    auto place = find_variable(context, fitting(Type::Int) | Type::Word | Type::Bool, Use::Read);
    if (!place || place->optional || !place->node.is(Kind::Variable)) continue;
    pieces.push_back(std::move(place->node));
    pieces.push_back(string(context.random.one_of({":", " ", "."})));
  }
  context.charge(6);
  return pieces.empty() ? none() : node(Kind::Interpolation, std::move(pieces));
}

Node substring(Context& context, Type /*type*/) {
  context.charge(3);
  if (context.random.percent(50)) {
    Node text = context.expression(Type::Text);
    return call("substr", nodes(std::move(text), integer(-context.random.between(1, 6))));
  }
  if (context.random.percent(50)) return index(string("a0Z9"), context.expression(Type::Index));
  const auto text = find_variable(context, kStrings, Use::Update);
  return text ? index(text->node, integer(context.random.one_of({0, -1}))) : none();
}

Node string_measure(Context& context, Type /*type*/) {
  if (context.random.percent(60)) return call("strlen", nodes(context.expression(Type::Word)));
  Node character = index(unary(Operator::CastString, context.expression(Type::Text)), integer(-1));
  return call("ord", nodes(std::move(character)));
}

bool character_store(Context& context, Nodes& out) {
  const auto target = find_place(context, kStrings, Use::Reference);
  if (!target) return false;
  Node character = index(target->node, context.leaf(Type::Index));
  out.push_back(statement(assign(std::move(character), string(context.random.one_of({"q", "7"})))));
  return true;
}

}  // namespace offtrace::fuzz
