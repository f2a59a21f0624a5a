// Flattens a tree, and works out the role of each expression.
#include "reducers/outline.h"

#include <algorithm>

#include "engine/syntax/characters.h"

namespace offtrace::reducers {
namespace {

std::size_t count_nodes(const Node& node) {
  std::size_t count = 1;
  for (const Node& child : node.children) count += count_nodes(child);
  return count;
}

bool is_increment(Operator op) {
  return op >= Operator::PreIncrement && op <= Operator::PostDecrement;
}

Role role_of_child(const Site& parent, std::size_t index) {
  const auto first = [&](Role role) { return index == 0 ? role : Role::Read; };
  switch (parent.node.kind) {
    case Kind::Assign: return first(Role::Written);
    case Kind::CompoundAssign:
      return first(parent.node.op == Operator::Coalesce ? Role::Written : Role::Updated);
    case Kind::AssignReference:
    case Kind::ByReference:
    case Kind::Global: return Role::Written;
    case Kind::Foreach: return index == 1 || index == 2 ? Role::Written : Role::Read;
    case Kind::Catch: return index == 1 ? Role::Written : Role::Read;
    case Kind::Unset: return Role::Updated;
    case Kind::Unary: return is_increment(parent.node.op) ? Role::Updated : Role::Read;
    case Kind::Isset:
    case Kind::Empty: return Role::Tested;
    case Kind::Binary:
      return first(parent.node.op == Operator::Coalesce ? Role::Tested : Role::Read);
    case Kind::Index: return first(parent.role);
    case Kind::Property: return first(parent.role == Role::Tested ? Role::Tested : Role::Read);
    case Kind::Array: return parent.role == Role::Written ? Role::Written : Role::Read;
    case Kind::Pair: return index == 1 ? parent.role : Role::Read;
    default: return Role::Read;
  }
}

bool holds_constants(const Node& node) {
  return node.is(Kind::Parameter) || node.is(Kind::Declarator) || node.is(Kind::EnumCase) ||
         node.is(Kind::Attribute) || node.is(Kind::Break) || node.is(Kind::Continue);
}

// What a closure captures is read outside it.
const Site* scope_of_child(const Site& parent, std::size_t index) {
  const bool opens_scope = is_function(parent.node) && !parent.is(Kind::ArrowFunction) &&
                           !(parent.is(Kind::Closure) && index == 3);
  return opens_scope ? &parent : parent.scope;
}

}  // namespace

bool Site::is_value() const {
  if (!is_expression(node)) return false;
  const bool is_captured = parent->is_in(Kind::Closure) && parent->index == 3;
  return !is_captured && (role == Role::Read || (role == Role::Tested && is_in(Kind::Binary)));
}

const Site& Site::child(std::size_t position) const {
  const Site* site = this + 1;
  for (; position > 0; --position) site += site->size;
  return *site;
}

Outline::Outline(const Node& file) {
  sites_.reserve(count_nodes(file));
  add(file, nullptr, 0);
}

void Outline::add(const Node& node, const Site* parent, std::size_t index) {
  const std::size_t start = sites_.size();
  sites_.push_back({.node = node, .parent = parent, .index = index});
  Site& site = sites_.back();
  site.scope = &site;
  if (parent != nullptr) {
    site.scope = scope_of_child(*parent, index);
    site.statement = parent->statement;
    site.role = role_of_child(*parent, index);
    site.is_constant = parent->is_constant || holds_constants(parent->node);
  }
  if (is_statement(node) || category_of(node.kind) == syntax::Category::Member) {
    site.statement = &site;
  }
  for (std::size_t child = 0; child < node.children.size(); ++child) add(node[child], &site, child);
  site.size = sites_.size() - start;
}

bool is_expression(const Node& node) {
  return category_of(node.kind) == syntax::Category::Expression;
}

bool is_statement(const Node& node) {
  return category_of(node.kind) == syntax::Category::Statement;
}

bool is_loop(const Node& node) {
  return node.is(Kind::For) || node.is(Kind::Foreach) || node.is(Kind::While) ||
         node.is(Kind::DoWhile);
}

bool is_function(const Node& node) {
  return node.is(Kind::Function) || node.is(Kind::Method) || node.is(Kind::Closure) ||
         node.is(Kind::ArrowFunction) || node.is(Kind::Hook);
}

bool is_call(const Node& node) {
  return node.is(Kind::Call) || node.is(Kind::MethodCall) || node.is(Kind::StaticCall) ||
         node.is(Kind::New);
}

bool is_literal(const Node& node) {
  switch (node.kind) {
    case Kind::Integer:
    case Kind::Float:
    case Kind::String:
    case Kind::Constant: return true;
    case Kind::Unary: return node.op == Operator::Minus && is_literal(node[0]);
    case Kind::Array:
    case Kind::Pair: return std::all_of(node.children.begin(), node.children.end(), is_literal);
    default: return false;
  }
}

std::string callee_of(const Node& call) {
  const Node& name = call[call.children.size() - 2];
  return name.is(Kind::Name) || name.is(Kind::Identifier) ? key_of(name.text) : "";
}

std::string key_of(const std::string& name) {
  return syntax::to_lower(std::string_view(name).substr(name.rfind('\\') + 1));
}

const Node* root_variable(const Node& place) {
  const Node* node = &place;
  while (node->is(Kind::Index) || node->is(Kind::Property)) node = &(*node)[0];
  return node->is(Kind::Variable) ? node : nullptr;
}

}  // namespace offtrace::reducers
