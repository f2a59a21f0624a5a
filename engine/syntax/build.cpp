#include "engine/syntax/build.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace offtrace::syntax::build {
namespace {

Node with_operator(Kind kind, Operator op, Nodes children) {
  return {.kind = kind, .op = op, .children = std::move(children)};
}

}  // namespace

Node node(Kind kind, Nodes children) {
  return {.kind = kind, .children = std::move(children)};
}

Node named(Kind kind, std::string text, Nodes children) {
  return {.kind = kind, .text = std::move(text), .children = std::move(children)};
}

Node with(Flag flag, Node subject) {
  subject.set(flag);
  return subject;
}

Node list(Nodes items) {
  return node(Kind::List, std::move(items));
}

Node name(std::string text) {
  return named(Kind::Name, std::move(text));
}

Node identifier(std::string text) {
  return named(Kind::Identifier, std::move(text));
}

Node integer(std::int64_t value) {
  if (value == std::numeric_limits<std::int64_t>::min()) return constant("PHP_INT_MIN");
  if (value < 0) return unary(Operator::Minus, integer(-value));
  return named(Kind::Integer, std::to_string(value));
}

Node floating(double value) {
  if (std::isnan(value)) return constant("NAN");
  if (std::signbit(value)) return unary(Operator::Minus, floating(-value));
  if (std::isinf(value)) return constant("INF");
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.data(), &digits.back(), value).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return named(Kind::Float, std::move(text));
}

Node string(std::string bytes) {
  return named(Kind::String, std::move(bytes));
}

Node boolean(bool value) {
  return constant(value ? "true" : "false");
}

Node null() {
  return constant("null");
}

Node constant(std::string text) {
  return named(Kind::Constant, std::move(text));
}

Node array(Nodes elements) {
  return node(Kind::Array, std::move(elements));
}

Node pair(Node key, Node value) {
  return node(Kind::Pair, nodes(std::move(key), std::move(value)));
}

Node variable(std::string text) {
  return named(Kind::Variable, std::move(text));
}

Node index(Node base, Node key) {
  return node(Kind::Index, nodes(std::move(base), std::move(key)));
}

Node property(Node object, std::string member) {
  return node(Kind::Property, nodes(std::move(object), identifier(std::move(member))));
}

Node static_property(std::string class_name, std::string member) {
  return node(Kind::StaticProperty,
              nodes(name(std::move(class_name)), identifier(std::move(member))));
}

Node class_constant(std::string class_name, std::string member) {
  return node(Kind::ClassConstant,
              nodes(name(std::move(class_name)), identifier(std::move(member))));
}

Node by_reference(Node place) {
  return node(Kind::ByReference, nodes(std::move(place)));
}

Node unary(Operator op, Node operand) {
  return with_operator(Kind::Unary, op, nodes(std::move(operand)));
}

Node binary(Operator op, Node left, Node right) {
  return with_operator(Kind::Binary, op, nodes(std::move(left), std::move(right)));
}

Node conditional(Node condition, Node then, Node otherwise) {
  return node(Kind::Conditional,
              nodes(std::move(condition), std::move(then), std::move(otherwise)));
}

Node assign(Node place, Node value) {
  return node(Kind::Assign, nodes(std::move(place), std::move(value)));
}

Node assign_reference(Node place, Node source) {
  return node(Kind::AssignReference, nodes(std::move(place), std::move(source)));
}

Node compound_assign(Operator op, Node place, Node value) {
  return with_operator(Kind::CompoundAssign, op, nodes(std::move(place), std::move(value)));
}

Node call(std::string function, Nodes arguments) {
  return call(name(std::move(function)), std::move(arguments));
}

Node call(Node callee, Nodes arguments) {
  return node(Kind::Call, nodes(std::move(callee), list(std::move(arguments))));
}

Node method_call(Node object, std::string method, Nodes arguments) {
  return node(Kind::MethodCall,
              nodes(std::move(object), identifier(std::move(method)), list(std::move(arguments))));
}

Node static_call(std::string class_name, std::string method, Nodes arguments) {
  return node(Kind::StaticCall, nodes(name(std::move(class_name)), identifier(std::move(method)),
                                      list(std::move(arguments))));
}

Node new_object(std::string class_name, Nodes arguments) {
  return node(Kind::New, nodes(name(std::move(class_name)), list(std::move(arguments))));
}

Node block(Nodes statements) {
  return node(Kind::Block, std::move(statements));
}

Node statement(Node expression) {
  return node(Kind::ExpressionStatement, nodes(std::move(expression)));
}

Node echo(Nodes expressions) {
  return node(Kind::Echo, std::move(expressions));
}

Node if_then(Node condition, Nodes then, Node otherwise) {
  return node(Kind::If, nodes(std::move(condition), block(std::move(then)), std::move(otherwise)));
}

Node counted_for(const std::string& counter, Node limit, Nodes body) {
  return node(Kind::For,
              nodes(list(nodes(assign(variable(counter), integer(0)))),
                    list(nodes(binary(Operator::Less, variable(counter), std::move(limit)))),
                    list(nodes(unary(Operator::PostIncrement, variable(counter)))),
                    block(std::move(body))));
}

Node return_value(Node value) {
  return node(Kind::Return, nodes(std::move(value)));
}

Node catch_clause(std::string class_name, std::string variable_name, Nodes body) {
  Node bound = variable_name.empty() ? none() : variable(std::move(variable_name));
  return node(Kind::Catch, nodes(list(nodes(name(std::move(class_name)))), std::move(bound),
                                 block(std::move(body))));
}

Node try_block(Nodes body, Nodes catches, Node finally) {
  return node(Kind::Try,
              nodes(block(std::move(body)), list(std::move(catches)), std::move(finally)));
}

Node parameter(std::string text, Node type, Node initial) {
  return named(Kind::Parameter, std::move(text),
               nodes(std::move(type), std::move(initial), none()));
}

Node declarator(std::string text, Node initializer) {
  return named(Kind::Declarator, std::move(text), nodes(std::move(initializer)));
}

Node function(std::string text, Nodes parameters, Node return_type, Nodes body) {
  return named(Kind::Function, std::move(text),
               nodes(list(std::move(parameters)), std::move(return_type), block(std::move(body))));
}

}  // namespace offtrace::syntax::build
