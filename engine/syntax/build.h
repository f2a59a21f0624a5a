// Short ways to construct syntax trees, with the children that ast.h gives each kind.
//
// Everything takes its children by value and moves them: `{a, b}` would copy whole subtrees.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/syntax/ast.h"

namespace offtrace::syntax::build {

using Nodes = std::vector<Node>;

template <typename... Children>
Nodes nodes(Children&&... children) {
  Nodes all;
  all.reserve(sizeof...(children));
  (all.push_back(std::forward<Children>(children)), ...);
  return all;
}

// Any kind of node, without and with a text.
Node node(Kind kind, Nodes children = {});
Node named(Kind kind, std::string text, Nodes children = {});
Node with(Flag flag, Node subject);

inline Node none() {
  return {};
}
Node list(Nodes items = {});
Node name(std::string text);
Node identifier(std::string text);

// Any value: a negative one is a minus sign on a literal, and PHP_INT_MIN, INF and NAN are named.
Node integer(std::int64_t value);
Node floating(double value);
Node string(std::string bytes);
Node boolean(bool value);
Node null();
Node constant(std::string text);
Node array(Nodes elements = {});
Node pair(Node key, Node value);

Node variable(std::string text);
Node index(Node base, Node key = none());
Node property(Node object, std::string member);
Node static_property(std::string class_name, std::string member);
Node class_constant(std::string class_name, std::string member);
Node by_reference(Node place);

Node unary(Operator op, Node operand);
Node binary(Operator op, Node left, Node right);
Node conditional(Node condition, Node then, Node otherwise);
Node assign(Node place, Node value);
Node assign_reference(Node place, Node source);
Node compound_assign(Operator op, Node place, Node value);

Node call(std::string function, Nodes arguments = {});
Node call(Node callee, Nodes arguments = {});
Node method_call(Node object, std::string method, Nodes arguments = {});
Node static_call(std::string class_name, std::string method, Nodes arguments = {});
Node new_object(std::string class_name, Nodes arguments = {});

Node block(Nodes statements = {});
Node statement(Node expression);
Node echo(Nodes expressions);
// `otherwise` is a Block, an If or None.
Node if_then(Node condition, Nodes then, Node otherwise = none());
// for ($counter = 0; $counter < limit; $counter++) { body }
Node counted_for(const std::string& counter, Node limit, Nodes body);
Node return_value(Node value = none());
// An empty `variable_name` catches without binding.
Node catch_clause(std::string class_name, std::string variable_name, Nodes body);
// `finally` is a Block or None.
Node try_block(Nodes body, Nodes catches, Node finally = none());

Node parameter(std::string text, Node type = none(), Node initial = none());
Node declarator(std::string text, Node initializer = none());
Node function(std::string text, Nodes parameters, Node return_type, Nodes body);

}  // namespace offtrace::syntax::build
