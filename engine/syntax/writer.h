// The printer behind printer.h. Its rules are in the print_*.cpp files.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/syntax/ast.h"
#include "engine/syntax/precedence.h"

namespace offtrace::syntax {

class Writer {
 public:
  std::string run(const Node& node) &&;

 private:
  // Lines and lists: printer.cpp.
  void write(std::string_view text) { out_ += text; }
  void new_line();
  void continuation_line();
  void blank_line();
  void file(const Node& node);
  void open_tag(const Node& file);
  void any(const Node& node);
  void lines(std::span<const Node> items, std::string_view terminator = "");
  void braced(const Node& list, std::string_view terminator = "");
  void joined(const Node& list, std::string_view separator = ", ");
  void enclosed(std::string_view open, const Node& list, std::string_view close);
  void optional(std::string_view before, const Node& node, std::string_view after = "");
  void comment(const Node& node);

  // Expressions: print_expression.cpp.
  void expression(const Node& node, Precedence loosest = Precedence::Lowest);
  void parenthesized(const Node& node);
  void last_operand(const Node& node, Precedence loosest);
  void inner_operand(const Node& node, Precedence loosest);
  void bare_expression(const Node& node);
  void part(const Node& node);
  void comments_of(const Node& node);
  void space_in(const Node& node);
  void operator_between(const Node& node, std::string_view spelling);
  void unary(const Node& node);
  void binary(const Node& node);
  void binary_operand(const Node& parent, const Node& child, bool may_be_equal);
  void assignment(const Node& node);
  void conditional(const Node& node);
  void yield(const Node& node);
  void base(const Node& node);
  void callee(const Node& node);
  void class_reference(const Node& node);
  void member_name(const Node& node, bool allow_variable);
  void after_dollar(const Node& node);
  void object_access(const Node& node);
  void static_access(const Node& node);
  void instantiation(const Node& node);
  void constant(const Node& node);
  void interpolation(const Node& node, char quote);
  void concatenation(const Node& node);

  // Statements: print_statement.cpp.
  void statement(const Node& node);
  void header(std::string_view keyword, const Node& subject);
  void if_statement(const Node& node);
  void for_statement(const Node& node);
  void foreach_statement(const Node& node);
  void switch_case(const Node& node);
  void try_statement(const Node& node);
  void catch_clause(const Node& node);

  // Declarations: print_declaration.cpp.
  void declaration(const Node& node);
  void declarators(const Node& list, std::string_view sigil);
  void use(const Node& node);
  void attributes(const Node& groups, bool on_own_lines);
  void modifiers(const Node& node);
  void function(const Node& node);
  void parameter(const Node& node);
  void type(const Node& node);
  void class_like(const Node& node, const Node* arguments);
  void properties(const Node& node);
  void hook(const Node& node);
  void trait_rule(const Node& node);

  std::string out_;
  std::size_t indentation_ = 0;
};

inline bool is_trivia(const Node& node) {
  return node.is(Kind::Comment) || node.is(Kind::BlankLine);
}

}  // namespace offtrace::syntax
