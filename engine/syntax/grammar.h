// The recursive-descent parser behind parser.h. Its rules are in the parse_*.cpp files.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/syntax/ast.h"
#include "engine/syntax/errors.h"
#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/precedence.h"

namespace offtrace::syntax {

class Parser {
 public:
  Parser(std::string_view source, bool keep_layout);

  Node file();
  std::vector<Diagnostic> take_diagnostics() { return std::move(diagnostics_); }

 private:
  // Held by every rule that can reach itself, to enforce kMaxNesting and kMaxHeight.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    ~Nesting();
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Parser& parser_;
    std::uint32_t outer_height_;
  };

  // Tokens and errors: parser.cpp.
  const Token& peek(std::size_t ahead = 0) const {
    return file_.tokens[std::min(position_ + ahead, file_.tokens.size() - 1)];
  }
  bool at(Tag tag) const { return file_.tokens[position_].tag == tag; }
  bool at_word() const { return at(Tag::Identifier) || is_keyword(peek().tag); }
  bool at_name() const { return at(Tag::Identifier) || at(Tag::QualifiedName); }
  bool at_terminator() const { return at(Tag::Semicolon) || at(Tag::CloseTag); }
  std::uint32_t line() const { return file_.tokens[position_].line; }
  const Token& take() { return file_.tokens[position_++]; }
  bool accept(Tag tag) {
    if (!at(tag)) return false;
    ++position_;
    return true;
  }
  const Token& expect(Tag tag);
  std::string_view expect_word();
  void expect_terminator();
  [[noreturn]] void unexpected(std::optional<Tag> expected = std::nullopt) const;
  [[noreturn]] void fail(const std::string& message) const;
  void deprecate(std::string message);
  // For what PHP rejects only once the whole file has parsed.
  void reject_later(const std::string& message);
  std::string unescaped(std::string_view text, char quote, std::uint32_t first_line);
  // Called when a loop puts what it has parsed so far under a new node.
  void add_link();

  // Nodes and layout: parser.cpp.
  Node begin(Kind kind) const { return {.kind = kind, .line = line()}; }
  Node finish(Node& node) const;
  Node leaf(Kind kind, std::string_view text) const;  // for the token just taken
  Node none() const { return {.line = line(), .end_line = line()}; }
  bool starts_line() const;
  Node trivia_since(std::size_t first_token);
  void take_trivia(Node& list, std::size_t first_token = 0);
  static void attach(Node& node, Node trivia);

  template <typename... Children>
  static void add(Node& node, Children&&... children) {
    node.children.reserve(sizeof...(children));
    (node.children.push_back(std::forward<Children>(children)), ...);
  }

  // Makes `node` the first child of a new node, which takes its place and ends at the last token.
  template <typename... Children>
  void wrap(Node& node, Kind kind, Children&&... others) {
    Node outer{.kind = kind, .line = node.line};
    add(outer, std::move(node), std::forward<Children>(others)...);
    node = finish(outer);
  }

  using Rule = Node (Parser::*)();
  Node prefixed(Kind kind, Rule operand);  // one token, then one child
  Node separated(Kind kind, Rule item, Tag separator = Tag::Comma);
  Node enclosed(Kind kind, Tag open, Rule item, Tag close);  // allows a trailing comma
  Node empty_list() const { return {.kind = Kind::List, .line = line(), .end_line = line()}; }

  // Operators: parse_expression.cpp.
  Node expression() { return expression(Precedence::Lowest); }
  Node expression(Precedence loosest);
  Node discarded_expression();
  Node parenthesized();
  void operators_after(Node& left, Precedence loosest);
  bool binary(Node& left, Precedence loosest);
  void conditional(Node& condition);
  Node operand();
  Node unary(Operator op);
  Node increment(Operator op);
  Node cast();
  Node yield();
  Node include();
  Node clone();
  bool at_clone_call() const;
  void assignment(Node& target);

  // Operands and what follows them: parse_operand.cpp.
  Node chain(bool& is_place);
  Node place();
  Node reference_or(Rule otherwise);
  Node primary();
  Node number();
  Node named();
  Node name();
  Node variable();
  Node simple_variable();
  Node member_name();
  bool access(Node& base, bool allow_calls);
  void object_access(Node& object, bool allow_calls);
  void static_access(Node& owner, bool allow_calls);
  Node class_reference();
  Node instantiation();
  Node arguments();
  Node argument();
  Node array();
  void use_as_pattern();
  Node element();
  Node element_value();
  Node match();
  Node match_arm();

  // Strings: parse_string.cpp.
  Node string();
  Node quoted_string();
  Node interpolation(Kind kind, Tag closer, char quote);
  Node interpolated_part();
  Node string_offset();
  void strip_heredoc(Node& parts, std::string_view closer) const;

  // Statements: parse_statement.cpp.
  void statements(Node& block);
  bool at_end_of_statements() const;
  Node statement();
  Node expression_statement();
  Node block();
  Node body();
  Node body_until(Tag closer);
  Node colon_block();
  Node terminated(Node statement);
  Node keyword_and_list(Kind kind, Rule item);
  Node jump(Kind kind);
  Node if_statement();
  Node while_statement();
  Node do_statement();
  Node for_statement();
  Node for_clause(Tag closer);
  Node foreach_statement();
  Node foreach_target();
  Node switch_statement();
  Node switch_case();
  Node try_statement();
  Node catch_clause();
  Node declare_statement();
  Node halt_compiler();

  // Declarations: parse_declaration.cpp.
  Node namespace_declaration();
  Node use_declaration();
  std::string_view import_kind();
  Node import();
  Node group_import();
  Node attributed(Rule target);
  Node attribute_groups();
  Node attribute();
  bool at_declaration() const;
  Node declaration();
  Node constant_declarator();
  Node variable_declarator();
  Node function(Kind kind, Node node);
  Node closure();
  Node parameters();
  Node parameter();
  Node used_variable();
  Node optional_type();
  Node type();
  Node intersection_type();
  Node simple_type();
  void modifiers(Node& node);
  Node class_like();
  void class_body(Node& node);
  Node anonymous_class(Node& given);
  Node member();
  Node hooks();
  Node hook();
  Node trait_use();
  Node trait_rule();
  Node braced(Rule item);

  LexedFile file_;
  bool keep_layout_;
  std::size_t position_ = 0;
  std::size_t next_trivia_ = 0;
  std::vector<Trivia> waiting_;  // passed, but not yet in the tree
  std::uint32_t nesting_ = 0;
  std::uint32_t height_ = 0;  // how far from the root the innermost open rule has reached
  std::vector<Diagnostic> diagnostics_;
  std::optional<FatalError> rejection_;
  // The tree does not keep how an array is spelled, which matters in a pattern. Whether it is one
  // shows only after the outermost array has closed, so each hands its mistake to the one around
  // it.
  struct ArraySpelling {
    Tag opener = Tag::End;
    bool follows_rejection = false;
    std::string_view mistake_as_pattern;  // the first, at any depth
  };
  ArraySpelling open_array_;    // the innermost
  ArraySpelling closed_array_;  // the latest
};

}  // namespace offtrace::syntax
