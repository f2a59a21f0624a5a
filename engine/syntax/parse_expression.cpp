// Parses operators, by precedence climbing.
#include <fmt/core.h>

#include "engine/syntax/characters.h"
#include "engine/syntax/grammar.h"
#include "engine/syntax/literals.h"

namespace offtrace::syntax {
namespace {

Operator binary_operator(Tag tag) {
  switch (tag) {
    case Tag::Plus: return Operator::Add;
    case Tag::Minus: return Operator::Subtract;
    case Tag::Star: return Operator::Multiply;
    case Tag::Slash: return Operator::Divide;
    case Tag::Percent: return Operator::Modulo;
    case Tag::Power: return Operator::Power;
    case Tag::Dot: return Operator::Concat;
    case Tag::ShiftLeft: return Operator::ShiftLeft;
    case Tag::ShiftRight: return Operator::ShiftRight;
    case Tag::Ampersand: return Operator::BitAnd;
    case Tag::Bar: return Operator::BitOr;
    case Tag::Caret: return Operator::BitXor;
    case Tag::Equal: return Operator::Equal;
    case Tag::NotEqual:
    case Tag::LessGreater: return Operator::NotEqual;
    case Tag::Identical: return Operator::Identical;
    case Tag::NotIdentical: return Operator::NotIdentical;
    case Tag::Less: return Operator::Less;
    case Tag::LessOrEqual: return Operator::LessOrEqual;
    case Tag::Greater: return Operator::Greater;
    case Tag::GreaterOrEqual: return Operator::GreaterOrEqual;
    case Tag::Spaceship: return Operator::Spaceship;
    case Tag::DoubleAmpersand:
    case Tag::And: return Operator::LogicalAnd;
    case Tag::DoubleBar:
    case Tag::Or: return Operator::LogicalOr;
    case Tag::Xor: return Operator::LogicalXor;
    case Tag::Coalesce: return Operator::Coalesce;
    case Tag::Pipe: return Operator::Pipe;
    default: return Operator::None;
  }
}

Operator compound_operator(Tag tag) {
  switch (tag) {
    case Tag::PlusAssign: return Operator::Add;
    case Tag::MinusAssign: return Operator::Subtract;
    case Tag::StarAssign: return Operator::Multiply;
    case Tag::SlashAssign: return Operator::Divide;
    case Tag::PercentAssign: return Operator::Modulo;
    case Tag::PowerAssign: return Operator::Power;
    case Tag::DotAssign: return Operator::Concat;
    case Tag::ShiftLeftAssign: return Operator::ShiftLeft;
    case Tag::ShiftRightAssign: return Operator::ShiftRight;
    case Tag::AmpersandAssign: return Operator::BitAnd;
    case Tag::BarAssign: return Operator::BitOr;
    case Tag::CaretAssign: return Operator::BitXor;
    case Tag::CoalesceAssign: return Operator::Coalesce;
    default: return Operator::None;
  }
}

Precedence binary_precedence(Tag tag) {
  if (tag == Tag::And) return Precedence::WordAnd;
  if (tag == Tag::Or) return Precedence::WordOr;
  return precedence_of(binary_operator(tag));
}

std::string cast_word(std::string_view token) {
  const std::size_t start = token.find_first_not_of("( \t");
  return to_lower(token.substr(start, token.find_first_of(") \t", start) - start));
}

// Whether `yield` has no operand when this token follows it.
bool ends_yield(Tag tag) {
  switch (tag) {
    case Tag::Semicolon:
    case Tag::CloseTag:
    case Tag::CloseParen:
    case Tag::CloseBracket:
    case Tag::CloseBrace:
    case Tag::Comma:
    case Tag::Colon:
    case Tag::Question:
    case Tag::DoubleArrow:
    case Tag::InstanceOf:
    case Tag::As: return true;
    case Tag::Plus:
    case Tag::Minus: return false;
    default: return binary_operator(tag) != Operator::None;
  }
}

}  // namespace

Node Parser::expression(Precedence loosest) {
  const Nesting nesting(*this);
  Node left = operand();
  operators_after(left, loosest);
  return left;
}

void Parser::operators_after(Node& left, Precedence loosest) {
  while (true) {
    if (at(Tag::Question) && loosest <= Precedence::Conditional) {
      conditional(left);
    } else if (at(Tag::InstanceOf) && loosest <= Precedence::InstanceOf) {
      take();
      wrap(left, Kind::InstanceOf, class_reference());
    } else if (!binary(left, loosest)) {
      return;
    }
    add_link();
  }
}

// `(void)` may only stand before an expression whose value is not used.
Node Parser::discarded_expression() {
  if (at(Tag::Cast) && cast_word(peek().text) == "void") return unary(Operator::CastVoid);
  return expression();
}

Node Parser::parenthesized() {
  expect(Tag::OpenParen);
  Node inner = expression();
  expect(Tag::CloseParen);
  return inner;
}

bool Parser::binary(Node& left, Precedence loosest) {
  const Tag tag = peek().tag;
  const Operator op = binary_operator(tag);
  if (op == Operator::None) return false;
  const Precedence level = binary_precedence(tag);
  if (level < loosest) return false;

  bool multiline = starts_line();
  take();
  multiline = multiline || starts_line();
  Node comments = trivia_since(position_ - 1);
  const Associativity associativity = associativity_of(level);
  if (op == Operator::Pipe && at(Tag::Fn)) {
    reject_later("Arrow functions on the right hand side of |> must be parenthesized");
  }
  wrap(left, Kind::Binary,
       expression(associativity == Associativity::Right ? level : above(level)));
  left.op = op;
  attach(left, std::move(comments));
  if (multiline) left.set(Flag::Multiline);
  if (keep_layout_ && (tag == Tag::And || tag == Tag::Or)) left.set(Flag::Worded);
  if (associativity == Associativity::None && binary_precedence(peek().tag) == level) unexpected();
  return true;
}

void Parser::conditional(Node& condition) {
  const bool multiline = starts_line();
  take();
  Node comments = trivia_since(position_ - 1);
  Node then = at(Tag::Colon) ? none() : expression();
  const bool is_short = !then.present();
  expect(Tag::Colon);
  wrap(condition, Kind::Conditional, std::move(then), expression(above(Precedence::Conditional)));
  attach(condition, std::move(comments));
  if (multiline) condition.set(Flag::Multiline);
  if (!at(Tag::Question)) return;
  const bool next_is_short = peek(1).tag == Tag::Colon;
  if (is_short && next_is_short) return;
  const std::string_view first = is_short ? "a ?:" : "a ? b :";
  const char middle = is_short ? 'b' : 'c';
  const std::string_view second = next_is_short ? "?: d" : is_short ? "? c : d" : "? d : e";
  reject_later(
      fmt::format("Unparenthesized `{0} {1} {2}` is not supported. Use either `({0} {1}) {2}` or "
                  "`{0} ({1} {2})`",
                  first, middle, second));
}

Node Parser::operand() {
  switch (peek().tag) {
    case Tag::Plus: return unary(Operator::Plus);
    case Tag::Minus: return unary(Operator::Minus);
    case Tag::Not: return unary(Operator::Not);
    case Tag::Tilde: return unary(Operator::BitNot);
    case Tag::At: return unary(Operator::Silence);
    case Tag::Print: return unary(Operator::Print);
    case Tag::Throw: return unary(Operator::Throw);
    case Tag::YieldFrom: return unary(Operator::YieldFrom);
    case Tag::Increment: return increment(Operator::PreIncrement);
    case Tag::Decrement: return increment(Operator::PreDecrement);
    case Tag::Cast: return cast();
    case Tag::Clone: return clone();
    case Tag::Yield: return yield();
    case Tag::Eval:
    case Tag::Include:
    case Tag::IncludeOnce:
    case Tag::Require:
    case Tag::RequireOnce: return include();
    default: break;
  }
  // An assignment binds to the place on its left, whatever stands before that: `!$a = f()`.
  const Tag first = peek().tag;
  bool is_place = false;
  Node node = chain(is_place);
  const bool is_pattern = node.is(Kind::Array) && (first == Tag::OpenBracket || first == Tag::List);
  if (is_place || (is_pattern && at(Tag::Assign) && peek(1).tag != Tag::Ampersand)) {
    assignment(node);
  } else if (first == Tag::List) {
    unexpected(Tag::Assign);
  }
  return node;
}

Node Parser::unary(Operator op) {
  Node node = begin(Kind::Unary);
  take();
  node.op = op;
  add(node, expression(precedence_of(op)));
  return finish(node);
}

Node Parser::increment(Operator op) {
  Node node = prefixed(Kind::Unary, &Parser::place);
  node.op = op;
  return node;
}

Node Parser::cast() {
  const std::string word = cast_word(peek().text);
  const Operator op = find_cast(word).value_or(Operator::None);
  if (word == "real") fail("The (real) cast has been removed, use (float) instead");
  if (word == "unset")
    throw FatalError("The (unset) cast is no longer supported", line(), /*has_stack_trace=*/true);
  if (op == Operator::CastVoid) unexpected();
  const std::string_view canonical = spelling_of(op);
  if (canonical.substr(1, canonical.size() - 2) != word) {
    deprecate(fmt::format("Non-canonical cast ({}) is deprecated, use the {} cast instead", word,
                          canonical));
  }
  return unary(op);
}

Node Parser::yield() {
  Node node = begin(Kind::Yield);
  take();
  Node first = ends_yield(peek().tag) ? none() : expression(Precedence::Yield);
  if (first.present() && accept(Tag::DoubleArrow)) {
    add(node, std::move(first), expression(Precedence::Yield));
  } else {
    add(node, none(), std::move(first));
  }
  return finish(node);
}

Node Parser::include() {
  Node node = begin(Kind::Include);
  const Tag tag = take().tag;
  node.text = spelling_of(tag);
  add(node, tag == Tag::Eval ? parenthesized() : expression());
  return finish(node);
}

// `clone($object, [...])` is a call of the function of that name.
Node Parser::clone() {
  if (!at_clone_call()) return unary(Operator::Clone);
  Node node = leaf(Kind::Name, spelling_of(take().tag));
  wrap(node, Kind::Call, arguments());
  std::vector<Node>& given = node[1].children;
  if (given.size() == 1 && category_of(given[0].kind) == Category::Expression) {
    node.kind = Kind::Unary;
    node.op = Operator::Clone;
    node.children = std::vector<Node>(std::move(given));
  }
  return node;
}

// Whether the parentheses after `clone` hold something other than one expression.
bool Parser::at_clone_call() const {
  if (peek(1).tag != Tag::OpenParen) return false;
  const Tag first = peek(2).tag;
  if (first == Tag::CloseParen || first == Tag::Ellipsis || peek(3).tag == Tag::Colon) return true;
  int depth = 0;
  for (std::size_t ahead = 2; depth >= 0; ++ahead) {
    switch (peek(ahead).tag) {
      case Tag::OpenParen:
      case Tag::OpenBracket:
      case Tag::OpenBrace:
      case Tag::OpenAttribute:
      case Tag::OpenInterpolation:
      case Tag::DollarBrace: ++depth; break;
      case Tag::CloseParen:
      case Tag::CloseBracket:
      case Tag::CloseBrace: --depth; break;
      case Tag::Comma:
        if (depth == 0) return true;
        break;
      case Tag::End: return false;
      default: break;
    }
  }
  return false;
}

// Takes whatever writes to `target`, if anything does.
void Parser::assignment(Node& target) {
  if (at(Tag::Increment) || at(Tag::Decrement)) {
    const bool increments = take().tag == Tag::Increment;
    wrap(target, Kind::Unary);
    target.op = increments ? Operator::PostIncrement : Operator::PostDecrement;
  } else if (accept(Tag::Assign)) {
    if (accept(Tag::Ampersand)) {
      wrap(target, Kind::AssignReference, place());
    } else {
      Node comments = trivia_since(position_);
      wrap(target, Kind::Assign, expression(Precedence::Assignment));
      attach(target, std::move(comments));
    }
  } else if (const Operator op = compound_operator(peek().tag); op != Operator::None) {
    take();
    wrap(target, Kind::CompoundAssign, expression(Precedence::Assignment));
    target.op = op;
  }
}

}  // namespace offtrace::syntax
