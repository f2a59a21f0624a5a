// Operators and casts on numbers. The operand types are the widest that keep the result's type.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// The left operand of an operator that makes an int of it. Two strings would give a string, so
// the right one is always an Int.
Node integral(Context& context) {
  return context.expression(context.uses(Feature::Coercions, 50) ? Type::Loose : Type::Int);
}

Node cast_to_int(Context& context, Type type) {
  if (type != Type::Int) {
    const Type from = context.random.percent(50) ? Type::Bool : type;
    return unary(Operator::CastInt, context.expression(from));
  }
  const Type from = context.uses(Feature::Strings, 20) ? Type::Word : Type::Loose;
  Node converted = unary(Operator::CastInt, context.expression(from));
  // From PHP 8.5 on, a float that does not fit earns a warning.
  if (context.has(Feature::Coercions)) return converted;
  return unary(Operator::Silence, std::move(converted));
}

}  // namespace

Node sum(Context& context, Type type) {
  const Operator op = context.favourite({Operator::Add, Operator::Subtract});
  if (type == Type::Int) return context.operation(op, Type::Small, Type::Small);
  if (type == Type::Number) return context.operation(op, Type::Loose, Type::Loose);
  Node first = context.expression(type);
  return context.commuted(op, std::move(first),
                          context.expression(type == Type::Float ? Type::Loose : Type::Tiny));
}

Node product(Context& context, Type type) {
  switch (type) {
    case Type::Small: return context.operation(Operator::Multiply, Type::Tiny, Type::Tiny);
    case Type::Int: return context.operation(Operator::Multiply, Type::Small, Type::Small);
    case Type::Number: return context.operation(Operator::Multiply, Type::Loose, Type::Loose);
    default: break;
  }
  Node first = context.expression(Type::Float);
  return context.commuted(Operator::Multiply, std::move(first), context.expression(Type::Loose));
}

Node quotient(Context& context, Type type) {
  if (type == Type::Float && context.random.percent(30)) {
    Node dividend = context.expression(Type::Loose);
    return binary(Operator::Divide, std::move(dividend),
                  floating(context.random.one_of({1.0, -1.0, 2.0, 0.5, -4.0, 3.0})));
  }
  return context.operation(Operator::Divide, type == Type::Float ? type : Type::Loose,
                           Type::Divisor);
}

Node power(Context& context, Type /*type*/) {
  return context.operation(Operator::Power, Type::Number, Type::Index);
}

Node modulo(Context& context, Type /*type*/) {
  Node dividend = integral(context);
  return binary(Operator::Modulo, std::move(dividend), context.expression(Type::Divisor));
}

Node bitwise(Context& context, Type type) {
  const Operator op = context.favourite({Operator::BitAnd, Operator::BitOr, Operator::BitXor});
  Node first = type == Type::Int ? integral(context) : context.expression(type);
  return binary(op, std::move(first), context.expression(type));
}

Node mask(Context& context, Type type) {
  Node value = integral(context);
  int bits = context.random.one_of({1, 2, 3, 3});
  if (type == Type::Tiny) bits = context.random.one_of({1, 2, 3, 4, 7, 15, 128, 255});
  if (type == Type::Small) bits = context.random.one_of({0xFF, 0xFF00, 0xFFFF, 0xFFFFFF});
  return context.commuted(Operator::BitAnd, std::move(value), integer(bits));
}

Node shift(Context& context, Type type) {
  const Operator op = context.favourite({Operator::ShiftLeft, Operator::ShiftRight});
  if (op == Operator::ShiftLeft && type != Type::Int) {
    return type == Type::Small ? context.operation(op, Type::Tiny, Type::Index) : none();
  }
  Node value = type == Type::Int ? integral(context) : context.expression(type);
  return binary(op, std::move(value), shift_count(context));
}

Node sign(Context& context, Type type) {
  // The negative of the least int is a float.
  if (type == Type::Int || (kInts.has(type) && context.random.percent(40))) {
    return unary(Operator::BitNot, context.expression(type));
  }
  const Operator op = context.random.percent(85) ? Operator::Minus : Operator::Plus;
  return unary(op, context.expression(type == Type::Number ? Type::Loose : type));
}

Node nonzero(Context& context, Type /*type*/) {
  if (context.random.percent(50)) {
    return binary(Operator::BitOr, context.expression(Type::Tiny), integer(1));
  }
  return binary(Operator::Add, context.expression(Type::Index), integer(1));
}

Node cast(Context& context, Type type) {
  switch (type) {
    case Type::Float: return unary(Operator::CastFloat, context.expression(Type::Loose));
    case Type::Word: return unary(Operator::CastString, context.expression(Type::Int));
    case Type::Bool: {
      const Operator op = context.random.one_of({Operator::CastBool, Operator::Not});
      return unary(op, context.expression(Type::Any));
    }
    default: return cast_to_int(context, type);
  }
}

// Operations that look as if they did nothing, or as if a cheaper one would do.
Node identity(Context& context, Type type) {
  struct Identity {
    Operator op;
    int operand;
  };
  using enum Operator;
  if (kInts.has(type)) {
    const Identity chosen = context.random.one_of<Identity>({{Add, 0},
                                                             {Multiply, 1},
                                                             {Multiply, 0},
                                                             {BitOr, 0},
                                                             {BitAnd, -1},
                                                             {BitXor, 0},
                                                             {BitXor, -1}});
    Node value = context.expression(type);
    return context.commuted(chosen.op, std::move(value), integer(chosen.operand));
  }
  const Identity chosen = context.random.one_of<Identity>({{Add, 0},
                                                           {Add, 1},
                                                           {Subtract, 0},
                                                           {Subtract, 1},
                                                           {Multiply, 1},
                                                           {Multiply, 0},
                                                           {Multiply, -1},
                                                           {Multiply, 2},
                                                           {Multiply, -2},
                                                           {Divide, 1},
                                                           {Divide, -1},
                                                           {Divide, 2}});
  Node value = context.leaf(type == Type::Float ? type : Type::Loose);
  Node operand =
      context.uses(Feature::Floats, 30) ? floating(chosen.operand) : integer(chosen.operand);
  if (chosen.op == Divide) return binary(Divide, std::move(value), std::move(operand));
  return context.commuted(chosen.op, std::move(value), std::move(operand));
}

// An expression over literals alone, which a compiler or optimizer can evaluate.
Node foldable(Context& context, Type type) {
  if (context.scope.purity == Purity::Constant) return none();
  const Override purity(context.scope.purity, Purity::Constant);
  const Override depth(context.scope.depth, 0);
  if (context.random.percent(60)) return context.expression(type);
  Node test = literal(context, Type::Bool);
  Node then = literal(context, type);
  return conditional(std::move(test), std::move(then), literal(context, type));
}

// Nests to the right, so that every left operand stays live until the last is computed.
Node wide(Context& context, Type type) {
  using enum Operator;
  if (context.scope.depth > 1) return none();
  Node whole = context.leaf(type);
  for (int terms = context.random.between(3, 12); terms > 0; --terms) {
    const Operator inner = type == Type::Int ? context.favourite({BitXor, BitAnd, BitOr})
                                             : context.favourite({Add, Subtract, Multiply});
    const Operator outer = type == Type::Int ? BitXor : context.favourite({Add, Subtract});
    Node term = context.leaf(type);
    term = binary(inner, std::move(term),
                  context.random.percent(15) ? context.expression(type) : context.leaf(type));
    whole = binary(outer, std::move(term), std::move(whole));
  }
  return whole;
}

}  // namespace offtrace::fuzz
