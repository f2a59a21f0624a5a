// Parses operands: literals, names and variables, and the indexes, members and calls after them.
#include "engine/syntax/characters.h"
#include "engine/syntax/grammar.h"
#include "engine/syntax/literals.h"

namespace offtrace::syntax {
namespace {

// Whether `[`, `->`, `::` or `(` may follow an operand that starts with `first` and ends in `last`.
bool is_dereferenceable(const Node& node, Tag first, Tag last) {
  switch (first) {
    case Tag::OpenParen: return true;
    case Tag::List:
    case Tag::HeredocStart:
    case Tag::Backtick: return false;
    default: break;
  }
  switch (node.kind) {
    case Kind::Integer:
    case Kind::Float:
    case Kind::Isset:
    case Kind::Empty:
    case Kind::Exit:
    case Kind::Match:
    case Kind::Closure:
    case Kind::ArrowFunction:
    case Kind::Attributed: return false;
    case Kind::New: return last == Tag::CloseParen || last == Tag::CloseBrace;
    default: return true;
  }
}

}  // namespace

// PHP's grammar counts a call as a place, and leaves it to the compiler to refuse writing to it.
Node Parser::chain(bool& is_place) {
  const Tag first = peek().tag;
  is_place = first == Tag::Variable || first == Tag::Dollar;
  Node node = primary();
  if (!is_dereferenceable(node, first, file_.tokens[position_ - 1].tag)) return node;
  while (access(node, true)) is_place = !node.is(Kind::ClassConstant);
  return node;
}

Node Parser::place() {
  const Nesting nesting(*this);
  bool is_place = false;
  Node node = chain(is_place);
  if (!is_place) unexpected(Tag::OpenBracket);
  return node;
}

Node Parser::reference_or(Rule otherwise) {
  return at(Tag::Ampersand) ? prefixed(Kind::ByReference, &Parser::place) : (this->*otherwise)();
}

Node Parser::primary() {
  switch (peek().tag) {
    case Tag::Variable:
    case Tag::Dollar: return simple_variable();
    case Tag::Integer:
    case Tag::Float: return number();
    case Tag::QuotedString:
    case Tag::DoubleQuote:
    case Tag::HeredocStart:
    case Tag::Backtick: return string();
    case Tag::Identifier:
    case Tag::QualifiedName: return named();
    case Tag::Readonly:
      if (peek(1).tag != Tag::OpenParen) unexpected();
      return named();
    case Tag::Static: return peek(1).tag == Tag::DoubleColon ? named() : closure();
    case Tag::Function:
    case Tag::Fn: return closure();
    case Tag::OpenAttribute: return attributed(&Parser::closure);
    case Tag::OpenBracket:
    case Tag::Array:
    case Tag::List: return array();
    case Tag::New: return instantiation();
    case Tag::Match: return match();
    case Tag::Empty: return prefixed(Kind::Empty, &Parser::parenthesized);
    case Tag::Isset:
      take();
      if (peek(1).tag == Tag::CloseParen) unexpected(Tag::Variable);
      return enclosed(Kind::Isset, Tag::OpenParen, &Parser::expression, Tag::CloseParen);
    case Tag::Exit:
    case Tag::Die:
      take();
      if (!at(Tag::OpenParen)) return leaf(Kind::Exit, "");
      return enclosed(Kind::Exit, Tag::OpenParen, &Parser::argument, Tag::CloseParen);
    case Tag::OpenParen: {
      Node inner = parenthesized();
      if (keep_layout_) inner.set(Flag::Parenthesized);
      return inner;
    }
    default: unexpected();
  }
}

Node Parser::number() {
  const Token& token = peek();
  const std::string_view text = token.text;
  const bool is_octal = text.size() > 1 && text[0] == '0' && base_of_prefix(text[1]) == 0;
  if (at(Tag::Integer) && is_octal && text.find_first_of("89") != std::string_view::npos) {
    fail("Invalid numeric literal");
  }
  take();
  return leaf(token.tag == Tag::Integer && read_integer(text) ? Kind::Integer : Kind::Float, text);
}

Node Parser::named() {
  const std::string_view text = take().text;
  return leaf(at(Tag::OpenParen) || at(Tag::DoubleColon) ? Kind::Name : Kind::Constant, text);
}

Node Parser::name() {
  if (!at_name() && !at(Tag::Static)) unexpected(Tag::Identifier);
  return leaf(Kind::Name, take().text);
}

Node Parser::variable() {
  return leaf(Kind::Variable, expect(Tag::Variable).text.substr(1));
}

Node Parser::simple_variable() {
  if (!at(Tag::Dollar)) return variable();
  const Nesting nesting(*this);
  Node node = begin(Kind::VariableVariable);
  take();
  add(node, at(Tag::OpenBrace) ? member_name() : simple_variable());
  return finish(node);
}

Node Parser::member_name() {
  if (at(Tag::Variable) || at(Tag::Dollar)) return simple_variable();
  if (!accept(Tag::OpenBrace)) return leaf(Kind::Identifier, expect_word());
  Node computed = expression();
  expect(Tag::CloseBrace);
  return computed;
}

// Takes one index, member or call, if one follows.
bool Parser::access(Node& base, bool allow_calls) {
  if (accept(Tag::OpenBracket)) {
    Node key = at(Tag::CloseBracket) ? none() : expression();
    expect(Tag::CloseBracket);
    wrap(base, Kind::Index, std::move(key));
  } else if (at(Tag::Arrow) || at(Tag::NullsafeArrow)) {
    object_access(base, allow_calls);
  } else if (at(Tag::DoubleColon)) {
    static_access(base, allow_calls);
  } else if (allow_calls && at(Tag::OpenParen)) {
    wrap(base, Kind::Call, arguments());
  } else {
    return false;
  }
  add_link();
  return true;
}

void Parser::object_access(Node& object, bool allow_calls) {
  const bool multiline = starts_line();
  Node comments = trivia_since(position_);
  const bool nullsafe = take().tag == Tag::NullsafeArrow;
  Node member = member_name();
  if (allow_calls && at(Tag::OpenParen)) {
    wrap(object, Kind::MethodCall, std::move(member), arguments());
  } else {
    wrap(object, Kind::Property, std::move(member));
  }
  attach(object, std::move(comments));
  if (nullsafe) object.set(Flag::Nullsafe);
  if (multiline) object.set(Flag::Multiline);
}

void Parser::static_access(Node& owner, bool allow_calls) {
  take();
  const bool has_dollar = at(Tag::Variable) || at(Tag::Dollar);
  if (!has_dollar && !allow_calls) unexpected(Tag::Variable);
  Node member = member_name();
  if (allow_calls && at(Tag::OpenParen)) {
    wrap(owner, Kind::StaticCall, std::move(member), arguments());
  } else if (!has_dollar) {
    wrap(owner, Kind::ClassConstant, std::move(member));
  } else if (member.is(Kind::Variable)) {
    // The first dollar sign belongs to the syntax: `A::$b` names b, and `A::$$b` reads $b.
    member.kind = Kind::Identifier;
    wrap(owner, Kind::StaticProperty, std::move(member));
  } else {
    wrap(owner, Kind::StaticProperty, std::move(member[0]));
  }
}

// What follows `new` or `instanceof`.
Node Parser::class_reference() {
  if (at(Tag::OpenParen)) return parenthesized();
  const bool is_variable = at(Tag::Variable) || at(Tag::Dollar);
  Node node = is_variable ? simple_variable() : name();
  if (is_variable || at(Tag::DoubleColon)) {
    while (access(node, false)) continue;
  }
  return node;
}

Node Parser::instantiation() {
  Node node = begin(Kind::New);
  take();
  Node given = empty_list();
  Node type;
  if (at(Tag::Class) || at(Tag::OpenAttribute) || at(Tag::Readonly)) {
    type = anonymous_class(given);
  } else {
    type = class_reference();
    if (at(Tag::OpenParen)) given = arguments();
  }
  add(node, std::move(type), std::move(given));
  return finish(node);
}

Node Parser::arguments() {
  return enclosed(Kind::List, Tag::OpenParen, &Parser::argument, Tag::CloseParen);
}

Node Parser::argument() {
  if (at(Tag::Ellipsis)) {
    if (peek(1).tag != Tag::CloseParen) return prefixed(Kind::Spread, &Parser::expression);
    take();
    return leaf(Kind::CallablePlaceholder, "");
  }
  const auto value = [this] {
    return accept(Tag::Question) ? leaf(Kind::ArgumentPlaceholder, "") : expression();
  };
  if (!at_word() || peek(1).tag != Tag::Colon) return value();
  Node node = leaf(Kind::NamedArgument, take().text);
  take();
  add(node, value());
  return finish(node);
}

Node Parser::array() {
  const ArraySpelling outer = std::exchange(open_array_, {peek().tag, rejection_.has_value()});
  const bool is_short = at(Tag::OpenBracket);
  if (!is_short) take();
  Node node = enclosed(Kind::Array, is_short ? Tag::OpenBracket : Tag::OpenParen, &Parser::element,
                       is_short ? Tag::CloseBracket : Tag::CloseParen);
  closed_array_ = std::exchange(open_array_, outer);
  if (at(Tag::Assign)) use_as_pattern();
  return node;
}

// The array that has just closed is assigned to. That overrules what was held against it as a
// value.
void Parser::use_as_pattern() {
  if (closed_array_.mistake_as_pattern.empty()) return;
  if (!closed_array_.follows_rejection) rejection_.reset();
  reject_later(std::string(closed_array_.mistake_as_pattern));
}

Node Parser::element() {
  if (at(Tag::Comma)) return none();
  if (at(Tag::Ellipsis)) return prefixed(Kind::Spread, &Parser::expression);
  Node node = element_value();
  if (!node.is(Kind::ByReference) && accept(Tag::DoubleArrow)) {
    wrap(node, Kind::Pair, element_value());
  }
  return node;
}

// Inside a pattern, list() may stand without an assignment of its own.
Node Parser::element_value() {
  Node node;
  if (at(Tag::List)) {
    const Nesting nesting(*this);
    node = array();
    if (at(Tag::DoubleArrow))
      unexpected(open_array_.opener == Tag::OpenBracket ? Tag::CloseBracket : Tag::CloseParen);
    if (at(Tag::Assign)) {
      assignment(node);
      operators_after(node, Precedence::Lowest);
    }
  } else {
    node = reference_or(&Parser::expression);
  }
  if (!node.is(Kind::Array) || at(Tag::DoubleArrow)) return node;

  const Tag inner = closed_array_.opener;
  std::string_view mistake = closed_array_.mistake_as_pattern;
  if (inner == Tag::Array) {
    mistake = "Cannot assign to array(), use [] instead";
  } else if (inner != open_array_.opener) {
    mistake = "Cannot mix [] and list()";
    if (inner == Tag::List) reject_later("Cannot use list() as standalone expression");
  }
  if (open_array_.mistake_as_pattern.empty()) open_array_.mistake_as_pattern = mistake;
  return node;
}

Node Parser::match() {
  Node node = begin(Kind::Match);
  take();
  Node subject = parenthesized();
  add(node, std::move(subject),
      enclosed(Kind::List, Tag::OpenBrace, &Parser::match_arm, Tag::CloseBrace));
  return finish(node);
}

Node Parser::match_arm() {
  Node arm = begin(Kind::List);
  if (accept(Tag::Default)) {
    accept(Tag::Comma);
  } else {
    do {
      arm.children.push_back(expression());
    } while (accept(Tag::Comma) && !at(Tag::DoubleArrow));
  }
  arm.end_line = line();
  expect(Tag::DoubleArrow);
  wrap(arm, Kind::MatchArm, expression());
  return arm;
}

}  // namespace offtrace::syntax
