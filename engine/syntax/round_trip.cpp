// Prints a program with and without its layout, and parses both again.
#include "engine/syntax/round_trip.h"

#include <algorithm>

#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"

namespace offtrace::syntax {
namespace {

std::ptrdiff_t count_comments(std::string_view source) {
  const std::vector<Trivia> trivia = lex(source).trivia;
  return std::count_if(trivia.begin(), trivia.end(),
                       [](const Trivia& item) { return !item.comment.empty(); });
}

std::string check_printing(std::string_view source, const Node& tree) {
  const std::string printed = print(tree);
  if (parse(printed) != tree) return "printing changed the tree:\n" + printed;
  const std::string formatted = format(source);
  if (parse(formatted) != tree) return "formatting changed the tree:\n" + formatted;
  if (count_comments(formatted) != count_comments(source))
    return "formatting lost a comment:\n" + formatted;
  if (format(formatted) != formatted) return "formatting again changed the text:\n" + formatted;
  return "";
}

}  // namespace

std::string check_round_trip(std::string_view source) {
  Node tree;
  try {
    tree = parse(source);
  } catch (const SyntaxError&) {
    return "";
  }
  try {
    return check_printing(source, tree);
  } catch (const LimitError&) {
    return "";  // the printer's braces and parentheses count towards the limits
  } catch (const SyntaxError& error) {
    return "line " + std::to_string(error.line()) +
           " of the printed source does not parse: " + error.what();
  }
}

}  // namespace offtrace::syntax
