// Prints expressions, with the parentheses that they need and a few that readers expect.
#include <algorithm>

#include "engine/syntax/characters.h"
#include "engine/syntax/literals.h"
#include "engine/syntax/writer.h"

namespace offtrace::syntax {
namespace {

bool is_postfix(Operator op) {
  return op == Operator::PostIncrement || op == Operator::PostDecrement;
}

Precedence precedence_of(const Node& node) {
  switch (node.kind) {
    case Kind::Binary:
      if (!node.has(Flag::Worded)) return precedence_of(node.op);
      return node.op == Operator::LogicalAnd ? Precedence::WordAnd : Precedence::WordOr;
    case Kind::Unary: return precedence_of(node.op);
    case Kind::Assign:
    case Kind::AssignReference:
    case Kind::CompoundAssign: return Precedence::Assignment;
    case Kind::Conditional: return Precedence::Conditional;
    case Kind::InstanceOf: return Precedence::InstanceOf;
    case Kind::Yield: return Precedence::Yield;
    case Kind::Include: return node.text == "eval" ? Precedence::Primary : Precedence::Lowest;
    case Kind::ArrowFunction: return Precedence::Lowest;
    case Kind::Attributed: return precedence_of(node[1]);
    default: return Precedence::Primary;
  }
}

// Whether it takes in all that follows it: `throw`, `fn`, `include`, `print` and `yield`.
bool is_greedy(const Node& node) {
  return !node.is(Kind::Binary) && precedence_of(node) < Precedence::Assignment;
}

// Whether what follows the expression could be taken for a part of its last operand.
bool ends_greedily(const Node& node) {
  const Node* last = &node;
  while (!last->has(Flag::Parenthesized)) {
    if (is_greedy(*last)) return true;
    const bool leaves_bare = last->is(Kind::Assign) || last->is(Kind::CompoundAssign) ||
                             last->is(Kind::Conditional) || last->op == Operator::Coalesce;
    if (!leaves_bare) break;
    last = &(*last)[last->is(Kind::Conditional) ? 2 : 1];
  }
  return false;
}

// Few readers know how the bitwise operators rank, or the dot against arithmetic.
bool needs_clarifying(Precedence outer, Precedence inner) {
  if (inner == outer) return false;
  switch (outer) {
    case Precedence::BitOr:
    case Precedence::BitXor:
    case Precedence::BitAnd:
    case Precedence::Shift:
    case Precedence::Concat: return inner <= Precedence::Product;
    default: return false;
  }
}

// Whether `[`, `->` or `::` may follow it.
bool is_dereferenceable(const Node& node) {
  switch (node.kind) {
    case Kind::Variable:
    case Kind::VariableVariable:
    case Kind::Index:
    case Kind::Property:
    case Kind::StaticProperty:
    case Kind::ClassConstant:
    case Kind::MethodCall:
    case Kind::StaticCall:
    case Kind::Constant:
    case Kind::Array:
    case Kind::String:
    case Kind::Interpolation: return true;
    case Kind::Call: return !(node[0].is(Kind::Name) && node[0].text == "clone");
    case Kind::Verbatim: return node.text.ends_with('"') || node.text.ends_with('\'');
    default: return false;
  }
}

// Whether a call directly after it would call a function or a method of that name instead.
bool ends_in_name(const Node& node) {
  return node.is(Kind::Constant) || node.is(Kind::Property) || node.is(Kind::StaticProperty) ||
         node.is(Kind::ClassConstant);
}

// Whether it is a variable followed by nothing but indexes, properties and perhaps calls.
bool starts_with_variable(const Node& node, bool allow_calls) {
  switch (node.kind) {
    case Kind::Variable:
    case Kind::VariableVariable: return true;
    case Kind::Index:
    case Kind::Property:
    case Kind::StaticProperty: return starts_with_variable(node[0], allow_calls);
    case Kind::Call:
      return allow_calls && !ends_in_name(node[0]) && starts_with_variable(node[0], true);
    case Kind::MethodCall:
    case Kind::StaticCall:
    case Kind::ClassConstant: return allow_calls && starts_with_variable(node[0], true);
    default: return false;
  }
}

bool can_be_interpolated(const Node& part) {
  return part.is(Kind::String) ||
         (starts_with_variable(part, true) && !part.is(Kind::ClassConstant));
}

bool would_extend_variable(const Node& next) {
  const std::string_view text = next.text;
  return next.is(Kind::String) && (text.empty() || continues_name(text[0]) || text[0] == '[' ||
                                   text.starts_with("->") || text.starts_with("?->"));
}

// Whether it starts with the same sign, so that the two would read as `--` or `++`.
bool repeats_sign(Operator op, const Node& operand) {
  if (!operand.is(Kind::Unary) || is_postfix(operand.op)) return false;
  return (op == Operator::Minus || op == Operator::Plus) &&
         spelling_of(op)[0] == spelling_of(operand.op)[0];
}

}  // namespace

void Writer::expression(const Node& node, Precedence loosest) {
  if (node.has(Flag::Parenthesized) || precedence_of(node) < loosest) return parenthesized(node);
  bare_expression(node);
}

void Writer::parenthesized(const Node& node) {
  write("(");
  bare_expression(node);
  write(")");
}

// The last operand of an assignment, `??` or `?:`, where `throw` and its like need no parentheses.
void Writer::last_operand(const Node& node, Precedence loosest) {
  expression(node, is_greedy(node) ? Precedence::Lowest : loosest);
}

// An expression that an operator, or a `=>`, follows.
void Writer::inner_operand(const Node& node, Precedence loosest) {
  expression(node, ends_greedily(node) ? Precedence::Primary : loosest);
}

void Writer::bare_expression(const Node& node) {
  switch (node.kind) {
    case Kind::Integer:
    case Kind::Float:
    case Kind::Verbatim: return write(node.text);
    case Kind::Constant: return constant(node);
    case Kind::String: return append_quoted(out_, node.text);
    case Kind::Interpolation: return interpolation(node, '"');
    case Kind::ShellCommand: return interpolation(node, '`');
    case Kind::Variable: write("$"); return write(node.text);
    case Kind::VariableVariable: return after_dollar(node[0]);
    case Kind::Array: return enclosed("[", node, "]");
    case Kind::Index:
      base(node[0]);
      write("[");
      any(node[1]);
      return write("]");
    case Kind::Property: return object_access(node);
    case Kind::MethodCall: object_access(node); return enclosed("(", node[2], ")");
    case Kind::StaticProperty:
    case Kind::ClassConstant: return static_access(node);
    case Kind::StaticCall: static_access(node); return enclosed("(", node[2], ")");
    case Kind::Call: callee(node[0]); return enclosed("(", node[1], ")");
    case Kind::New: return instantiation(node);
    case Kind::Unary: return unary(node);
    case Kind::Binary: return binary(node);
    case Kind::Assign:
    case Kind::AssignReference:
    case Kind::CompoundAssign: return assignment(node);
    case Kind::Conditional: return conditional(node);
    case Kind::InstanceOf:
      expression(node[0], Precedence::Power);
      write(" instanceof ");
      return class_reference(node[1]);
    case Kind::Isset: return enclosed("isset(", node, ")");
    case Kind::Empty: return optional("empty(", node[0], ")");
    case Kind::Exit: return node.children.empty() ? write("exit") : enclosed("exit(", node, ")");
    case Kind::Include:
      write(node.text);
      return node.text == "eval" ? optional("(", node[0], ")") : optional(" ", node[0]);
    case Kind::Match: header("match", node[0]); return braced(node[1], ",");
    case Kind::Yield: return yield(node);
    case Kind::Closure:
    case Kind::ArrowFunction: return function(node);
    default: return part(node);
  }
}

void Writer::part(const Node& node) {
  switch (node.kind) {
    case Kind::None:
    case Kind::BlankLine: return;
    case Kind::Name:
    case Kind::Identifier:
    case Kind::Shebang: return write(node.text);
    case Kind::Comment: return comment(node);
    case Kind::List: return joined(node);
    case Kind::Pair: inner_operand(node[0], Precedence::Lowest); return optional(" => ", node[1]);
    case Kind::ByReference: return optional("&", node[0]);
    case Kind::Spread: return optional("...", node[0]);
    case Kind::NamedArgument: write(node.text); return optional(": ", node[0]);
    case Kind::CallablePlaceholder: return write("...");
    case Kind::ArgumentPlaceholder: return write("?");
    case Kind::MatchArm:
      if (node[0].children.empty()) write("default");
      for (const Node& condition : node[0].children) {
        if (&condition != &node[0][0]) write(", ");
        inner_operand(condition, Precedence::Lowest);
      }
      return optional(" => ", node[1]);
    case Kind::Case: return switch_case(node);
    case Kind::Catch: return catch_clause(node);
    default: return declaration(node);
  }
}

// Comments beside an operator are its node's last children.
void Writer::comments_of(const Node& node) {
  bool is_first = true;
  for (const Node& child : node.children) {
    if (!child.is(Kind::Comment)) continue;
    if (!node.has(Flag::Multiline) || (is_first && child.has(Flag::Trailing))) {
      write(" ");
    } else {
      continuation_line();
    }
    comment(child);
    is_first = false;
  }
}

void Writer::space_in(const Node& node) {
  if (node.has(Flag::Multiline)) return continuation_line();
  write(" ");
}

void Writer::operator_between(const Node& node, std::string_view spelling) {
  if (spelling != ":") comments_of(node);
  space_in(node);
  write(spelling);
  write(" ");
}

void Writer::unary(const Node& node) {
  const std::string_view spelling = spelling_of(node.op);
  if (is_postfix(node.op)) {
    expression(node[0]);
    return write(spelling);
  }
  write(spelling);
  if (spelling.size() > 2) write(" ");
  if (repeats_sign(node.op, node[0])) return parenthesized(node[0]);
  const Precedence level = precedence_of(node.op);
  if (level < Precedence::Assignment) return last_operand(node[0], level);
  // `!$a instanceof B` and `-$a ** 2` are right as they stand, but are easily misread.
  expression(node[0],
             node[0].is(Kind::Unary) ? std::min(level, Precedence::Prefix) : Precedence::Primary);
}

void Writer::binary(const Node& node) {
  const Associativity associativity = associativity_of(precedence_of(node));
  binary_operand(node, node[0], associativity == Associativity::Left);
  const bool is_and = node.op == Operator::LogicalAnd;
  operator_between(node, !node.has(Flag::Worded) ? spelling_of(node.op) : is_and ? "and" : "or");
  if (node.op == Operator::Coalesce) return last_operand(node[1], Precedence::Coalesce);
  binary_operand(node, node[1], associativity == Associativity::Right);
}

void Writer::binary_operand(const Node& parent, const Node& child, bool may_be_equal) {
  const Precedence level = precedence_of(parent);
  if (child.is(Kind::Binary) && needs_clarifying(level, precedence_of(child))) {
    return parenthesized(child);
  }
  // Above `?:`, precedence alone puts an operand that ends greedily in parentheses.
  if (level < Precedence::Coalesce)
    return inner_operand(child, may_be_equal ? level : above(level));
  expression(child, may_be_equal ? level : above(level));
}

void Writer::assignment(const Node& node) {
  expression(node[0]);
  write(" ");
  write(spelling_of(node.op));
  write("=");
  comments_of(node);
  space_in(node);
  if (node.is(Kind::AssignReference)) write("&");
  last_operand(node[1], Precedence::Assignment);
}

void Writer::conditional(const Node& node) {
  const Precedence tighter = above(Precedence::Conditional);
  inner_operand(node[0], tighter);
  if (node[1].present()) {
    operator_between(node, "?");
    expression(node[1], tighter);
  }
  operator_between(node, node[1].present() ? ":" : "?:");
  last_operand(node[2], tighter);
}

void Writer::yield(const Node& node) {
  write("yield");
  if (node[0].present()) {
    write(" ");
    inner_operand(node[0], Precedence::Assignment);
    write(" =>");
  }
  if (!node[1].present()) return;
  write(" ");
  expression(node[1], Precedence::Assignment);
}

void Writer::base(const Node& node) {
  if (is_dereferenceable(node)) return expression(node);
  parenthesized(node);
}

void Writer::callee(const Node& node) {
  if (node.is(Kind::Name)) return write(node.text);
  if (ends_in_name(node)) return parenthesized(node);
  base(node);
}

// What follows `new` or `instanceof`.
void Writer::class_reference(const Node& node) {
  const bool is_static_property = node.is(Kind::StaticProperty) && node[0].is(Kind::Name);
  if (node.is(Kind::Name) || is_static_property || starts_with_variable(node, false)) {
    return bare_expression(node);
  }
  parenthesized(node);
}

void Writer::member_name(const Node& node, bool allow_variable) {
  if (node.is(Kind::Identifier)) return write(node.text);
  if (allow_variable && node.is(Kind::Variable)) return bare_expression(node);
  optional("{", node, "}");
}

void Writer::after_dollar(const Node& node) {
  write("$");
  member_name(node, true);
}

void Writer::object_access(const Node& node) {
  base(node[0]);
  comments_of(node);
  if (node.has(Flag::Multiline)) continuation_line();
  write(node.has(Flag::Nullsafe) ? "?->" : "->");
  member_name(node[1], true);
}

void Writer::static_access(const Node& node) {
  if (node[0].is(Kind::Name)) {
    write(node[0].text);
  } else if (node[0].is(Kind::Constant)) {
    parenthesized(node[0]);
  } else {
    base(node[0]);
  }
  write("::");
  if (node.is(Kind::StaticProperty)) return after_dollar(node[1]);
  member_name(node[1], node.is(Kind::StaticCall));
}

void Writer::instantiation(const Node& node) {
  write("new ");
  const bool is_attributed = node[0].is(Kind::Attributed);
  const Node& type = is_attributed ? node[0][1] : node[0];
  if (type.is(Kind::ClassLike)) {
    if (is_attributed) attributes(node[0][0], false);
    return class_like(type, &node[1]);
  }
  class_reference(node[0]);
  enclosed("(", node[1], ")");
}

// Some names would read as a keyword here: `(int)` and `yield from`.
void Writer::constant(const Node& node) {
  if (out_.ends_with('(') && find_cast(node.text)) new_line();
  if (out_.ends_with("yield ") && equal_ignoring_case(node.text, "from"))
    return parenthesized(node);
  write(node.text);
}

void Writer::interpolation(const Node& node, char quote) {
  const std::vector<Node>& parts = node.children;
  if (!std::all_of(parts.begin(), parts.end(), can_be_interpolated)) return concatenation(node);
  out_ += quote;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const Node& piece = parts[index];
    if (piece.is(Kind::String)) {
      append_escaped(out_, piece.text, quote);
    } else if (piece.is(Kind::Variable) && !out_.ends_with('{') &&
               (index + 1 == parts.size() || !would_extend_variable(parts[index + 1]))) {
      bare_expression(piece);
    } else {
      optional("{", piece, "}");
    }
  }
  out_ += quote;
}

// A tree that was built or reduced may hold parts that PHP cannot write inside quotes.
void Writer::concatenation(const Node& node) {
  write(node.is(Kind::ShellCommand) ? "shell_exec(" : "(");
  if (node.children.size() == 1) write("'' . ");
  for (const Node& piece : node.children) {
    if (&piece != &node[0]) write(" . ");
    expression(piece, Precedence::Not);
  }
  write(")");
}

}  // namespace offtrace::syntax
