// How tightly operators bind, for the parser and the printer.
#pragma once

#include <cstdint>

#include "engine/syntax/ast.h"

namespace offtrace::syntax {

// Loosest first.
enum class Precedence : std::uint8_t {
  Lowest,  // throw, fn and include
  WordOr,
  WordXor,
  WordAnd,
  Print,
  Yield,
  Assignment,
  Conditional,
  Coalesce,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Comparison,
  Pipe,
  Concat,
  Shift,
  Sum,
  Product,
  Not,
  InstanceOf,
  Prefix,
  Power,
  Clone,
  Primary,
};

enum class Associativity : std::uint8_t { Left, Right, None };

constexpr Precedence above(Precedence level) {
  return static_cast<Precedence>(static_cast<std::uint8_t>(level) + 1);
}

constexpr Associativity associativity_of(Precedence level) {
  if (level == Precedence::Coalesce || level == Precedence::Power) return Associativity::Right;
  if (level == Precedence::Equality || level == Precedence::Comparison) return Associativity::None;
  return Associativity::Left;
}

constexpr Precedence precedence_of(Operator op) {
  using enum Operator;
  switch (op) {
    case Throw:
    case CastVoid: return Precedence::Lowest;
    case LogicalXor: return Precedence::WordXor;
    case Print: return Precedence::Print;
    case YieldFrom: return Precedence::Yield;
    case Coalesce: return Precedence::Coalesce;
    case LogicalOr: return Precedence::LogicalOr;
    case LogicalAnd: return Precedence::LogicalAnd;
    case BitOr: return Precedence::BitOr;
    case BitXor: return Precedence::BitXor;
    case BitAnd: return Precedence::BitAnd;
    case Equal:
    case NotEqual:
    case Identical:
    case NotIdentical:
    case Spaceship: return Precedence::Equality;
    case Less:
    case LessOrEqual:
    case Greater:
    case GreaterOrEqual: return Precedence::Comparison;
    case Pipe: return Precedence::Pipe;
    case Concat: return Precedence::Concat;
    case ShiftLeft:
    case ShiftRight: return Precedence::Shift;
    case Add:
    case Subtract: return Precedence::Sum;
    case Multiply:
    case Divide:
    case Modulo: return Precedence::Product;
    case Not: return Precedence::Not;
    case Power: return Precedence::Power;
    case Clone: return Precedence::Clone;
    default: return Precedence::Prefix;
  }
}

}  // namespace offtrace::syntax
