// A syntax tree as a flat list, which tells each node's surroundings. Passes read it to find what
// they can change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/syntax/ast.h"

namespace offtrace::reducers {

using syntax::Flag;
using syntax::Kind;
using syntax::Node;
using syntax::Operator;

// What the program does with an expression.
enum class Role : std::uint8_t {
  Read,     // any other expression could stand here
  Tested,   // by isset(), empty() or ??, so it need not exist
  Written,  // or bound by reference
  Updated,  // read and written, or unset
};

struct Site {
  const Node& node;
  const Site* parent = nullptr;
  // The File or function whose variables are seen here. An arrow function shares its parent's.
  const Site* scope = nullptr;
  const Site* statement = nullptr;  // the innermost statement or member, perhaps this one
  std::size_t index = 0;            // among the parent's children
  std::size_t size = 1;             // of the subtree
  Role role = Role::Read;
  bool is_constant = false;  // PHP allows only constant expressions here

  bool is(Kind kind) const { return node.is(kind); }
  bool is_in(Kind kind) const { return parent != nullptr && parent->is(kind); }
  bool is_value() const;
  bool is_changed() const { return role == Role::Written || role == Role::Updated; }

  // This site and all below it, in source order.
  std::span<const Site> subtree() const { return {this, size}; }
  bool contains(const Site& other) const { return &other >= this && &other < this + size; }
  const Site& child(std::size_t position) const;
};

// The tree must outlive it.
class Outline {
 public:
  explicit Outline(const Node& file);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  const Site& root() const { return sites_.front(); }
  auto begin() const { return sites_.begin(); }
  auto end() const { return sites_.end(); }
  auto rbegin() const { return sites_.rbegin(); }
  auto rend() const { return sites_.rend(); }

 private:
  void add(const Node& node, const Site* parent, std::size_t index);

  std::vector<Site> sites_;
};

bool is_expression(const Node& node);
bool is_statement(const Node& node);
bool is_loop(const Node& node);
bool is_function(const Node& node);  // anything with parameters and a body
bool is_call(const Node& node);      // `new` too: anything whose last child is its arguments
bool is_literal(const Node& node);   // a scalar, or an array of literals

// The function, method or class that a call names, as key_of() gives it; empty if it is computed.
std::string callee_of(const Node& call);
// A name as PHP compares it, less any namespace.
std::string key_of(const std::string& name);

// The variable at the start of `$a[0]->b`, or null.
const Node* root_variable(const Node& place);

}  // namespace offtrace::reducers
