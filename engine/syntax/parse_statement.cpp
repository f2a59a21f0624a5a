// Parses statements, in both the braced and the `endif` style.
#include "engine/syntax/grammar.h"

namespace offtrace::syntax {

void Parser::statements(Node& block) {
  for (take_trivia(block); !at_end_of_statements(); take_trivia(block)) {
    Node next = statement();
    // Nothing can follow the data.
    if (next.is(Kind::HaltCompiler)) take_trivia(block);
    if (next.present()) block.children.push_back(std::move(next));
  }
}

bool Parser::at_end_of_statements() const {
  switch (peek().tag) {
    case Tag::End:
    case Tag::CloseBrace:
    case Tag::Case:
    case Tag::Default:
    case Tag::Else:
    case Tag::ElseIf:
    case Tag::EndDeclare:
    case Tag::EndFor:
    case Tag::EndForeach:
    case Tag::EndIf:
    case Tag::EndSwitch:
    case Tag::EndWhile: return true;
    default: return false;
  }
}

// Returns None for an empty statement.
Node Parser::statement() {
  const Nesting nesting(*this);
  switch (peek().tag) {
    case Tag::Semicolon:
    case Tag::CloseTag: take(); return none();
    case Tag::InlineHtml: {
      Node html = leaf(Kind::InlineHtml, take().text);
      html.end_line = line();
      return html;
    }
    case Tag::OpenBrace: return block();
    case Tag::If: return if_statement();
    case Tag::While: return while_statement();
    case Tag::Do: return do_statement();
    case Tag::For: return for_statement();
    case Tag::Foreach: return foreach_statement();
    case Tag::Switch: return switch_statement();
    case Tag::Try: return try_statement();
    case Tag::Declare: return declare_statement();
    case Tag::Namespace: return namespace_declaration();
    case Tag::Use: return use_declaration();
    case Tag::HaltCompiler: return halt_compiler();
    case Tag::Break: return jump(Kind::Break);
    case Tag::Continue: return jump(Kind::Continue);
    case Tag::Return: return jump(Kind::Return);
    case Tag::Echo:
    case Tag::OpenEcho: return keyword_and_list(Kind::Echo, &Parser::expression);
    case Tag::Global: return keyword_and_list(Kind::Global, &Parser::simple_variable);
    case Tag::Static:
      if (peek(1).tag != Tag::Variable) break;
      return keyword_and_list(Kind::Static, &Parser::variable_declarator);
    case Tag::Unset:
      take();
      if (peek(1).tag == Tag::CloseParen) unexpected(Tag::Variable);
      return terminated(enclosed(Kind::Unset, Tag::OpenParen, &Parser::place, Tag::CloseParen));
    case Tag::Goto: take(); return terminated(leaf(Kind::Goto, expect(Tag::Identifier).text));
    case Tag::Identifier:
      if (peek(1).tag == Tag::Colon) {
        Node label = leaf(Kind::Label, take().text);
        take();
        return label;
      }
      break;
    default: break;
  }
  return at_declaration() ? declaration() : expression_statement();
}

Node Parser::expression_statement() {
  Node node = begin(Kind::ExpressionStatement);
  add(node, discarded_expression());
  return terminated(std::move(node));
}

Node Parser::block() {
  Node node = begin(Kind::Block);
  expect(Tag::OpenBrace);
  statements(node);
  expect(Tag::CloseBrace);
  return finish(node);
}

// One statement, as a Block.
Node Parser::body() {
  if (at(Tag::OpenBrace)) return block();
  if (at_declaration()) unexpected();
  Node node = begin(Kind::Block);
  take_trivia(node);
  Node only = statement();
  if (only.present()) node.children.push_back(std::move(only));
  return finish(node);
}

Node Parser::body_until(Tag closer) {
  if (!at(Tag::Colon)) return body();
  Node node = colon_block();
  expect(closer);
  return terminated(std::move(node));
}

Node Parser::colon_block() {
  Node node = begin(Kind::Block);
  expect(Tag::Colon);
  statements(node);
  return finish(node);
}

Node Parser::terminated(Node statement) {
  expect_terminator();
  return finish(statement);
}

Node Parser::keyword_and_list(Kind kind, Rule item) {
  const std::uint32_t start = take().line;
  Node node = separated(kind, item);
  node.line = start;
  return terminated(std::move(node));
}

Node Parser::jump(Kind kind) {
  Node node = begin(kind);
  take();
  add(node, at_terminator() ? none() : expression());
  return terminated(std::move(node));
}

// Each `elseif` becomes an If in the place of the `else`. A loop builds them, as chains run long.
Node Parser::if_statement() {
  Node first;
  Node* open = &first;
  bool uses_colons = false;
  do {
    *open = begin(Kind::If);
    take();
    Node condition = parenthesized();
    if (open == &first) uses_colons = at(Tag::Colon);
    Node then = uses_colons ? colon_block() : body();
    add(*open, std::move(condition), std::move(then), none());
    open = &(*open)[2];
    add_link();
  } while (at(Tag::ElseIf));

  if (accept(Tag::Else)) *open = uses_colons ? colon_block() : at(Tag::If) ? statement() : body();
  if (uses_colons) {
    expect(Tag::EndIf);
    expect_terminator();
  }
  const std::uint32_t end_line = file_.tokens[position_ - 1].line;
  for (Node* link = &first; link != open; link = &(*link)[2]) link->end_line = end_line;
  return first;
}

Node Parser::while_statement() {
  Node node = begin(Kind::While);
  take();
  Node condition = parenthesized();
  add(node, std::move(condition), body_until(Tag::EndWhile));
  return finish(node);
}

Node Parser::do_statement() {
  Node node = begin(Kind::DoWhile);
  take();
  Node repeated = body();
  expect(Tag::While);
  add(node, std::move(repeated), parenthesized());
  return terminated(std::move(node));
}

Node Parser::for_statement() {
  Node node = begin(Kind::For);
  take();
  expect(Tag::OpenParen);
  node.children.reserve(4);
  for (const Tag closer : {Tag::Semicolon, Tag::Semicolon, Tag::CloseParen}) {
    node.children.push_back(for_clause(closer));
  }
  node.children.push_back(body_until(Tag::EndFor));
  return finish(node);
}

Node Parser::for_clause(Tag closer) {
  Node list = at(closer) ? empty_list() : separated(Kind::List, &Parser::discarded_expression);
  expect(closer);
  return list;
}

Node Parser::foreach_statement() {
  Node node = begin(Kind::Foreach);
  take();
  expect(Tag::OpenParen);
  Node subject = expression();
  expect(Tag::As);
  Node key = none();
  Node value = reference_or(&Parser::foreach_target);
  if (accept(Tag::DoubleArrow)) key = std::exchange(value, reference_or(&Parser::foreach_target));
  expect(Tag::CloseParen);
  add(node, std::move(subject), std::move(key), std::move(value), body_until(Tag::EndForeach));
  return finish(node);
}

Node Parser::foreach_target() {
  if (!at(Tag::List) && !at(Tag::OpenBracket)) return place();
  Node pattern = array();
  if (!at(Tag::DoubleArrow)) use_as_pattern();  // as a key, the compiler rejects it anyway
  return pattern;
}

Node Parser::switch_statement() {
  Node node = begin(Kind::Switch);
  take();
  Node subject = parenthesized();
  Node cases = begin(Kind::List);
  const bool uses_colon = accept(Tag::Colon);
  if (!uses_colon) expect(Tag::OpenBrace);
  if (at_terminator()) take();
  take_trivia(cases);
  while (at(Tag::Case) || at(Tag::Default)) cases.children.push_back(switch_case());
  expect(uses_colon ? Tag::EndSwitch : Tag::CloseBrace);
  if (uses_colon) expect_terminator();
  add(node, std::move(subject), finish(cases));
  return finish(node);
}

Node Parser::switch_case() {
  Node node = begin(Kind::Case);
  Node value = take().tag == Tag::Case ? expression() : none();
  Node block = begin(Kind::Block);
  if (at_terminator()) {
    deprecate(
        "Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead");
    take();
  } else {
    expect(Tag::Colon);
  }
  statements(block);
  add(node, std::move(value), finish(block));
  return finish(node);
}

Node Parser::try_statement() {
  Node node = begin(Kind::Try);
  take();
  Node guarded = block();
  Node catches = begin(Kind::List);
  while (at(Tag::Catch)) catches.children.push_back(catch_clause());
  add(node, std::move(guarded), finish(catches), none());
  if (accept(Tag::Finally)) node[2] = block();
  return finish(node);
}

Node Parser::catch_clause() {
  Node node = begin(Kind::Catch);
  take();
  expect(Tag::OpenParen);
  Node classes = separated(Kind::List, &Parser::name, Tag::Bar);
  Node caught = at(Tag::Variable) ? variable() : none();
  expect(Tag::CloseParen);
  add(node, std::move(classes), std::move(caught), block());
  return finish(node);
}

Node Parser::declare_statement() {
  Node node = begin(Kind::Declare);
  take();
  expect(Tag::OpenParen);
  add(node, separated(Kind::List, &Parser::constant_declarator), Node());
  expect(Tag::CloseParen);
  if (at_terminator()) {
    node[1] = none();
    return terminated(std::move(node));
  }
  node[1] = body_until(Tag::EndDeclare);
  return finish(node);
}

Node Parser::halt_compiler() {
  if (nesting_ > 1)
    throw FatalError("__HALT_COMPILER() can only be used from the outermost scope", line(),
                     /*has_stack_trace=*/false);
  Node node = begin(Kind::HaltCompiler);
  take();
  expect(Tag::OpenParen);
  expect(Tag::CloseParen);
  expect_terminator();
  if (at(Tag::InlineHtml)) node.text = take().text;
  return finish(node);
}

}  // namespace offtrace::syntax
