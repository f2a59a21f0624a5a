// The places in a program that a mutator may touch. Those in loops are drawn more often.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/build.h"
#include "support/random.h"

namespace offtrace::fuzz {

using namespace syntax::build;
using syntax::Kind;
using syntax::Node;
using syntax::Operator;

// The variables that have been set by the time a site is reached.
struct Visible {
  std::vector<std::string> readable;
  std::vector<std::string> writable;  // the same, less loop counters
};

// An expression whose value is read at run time, so that any other can take its place.
struct ValueSite {
  Node* node = nullptr;
  Visible visible;
};

// A position among the statements of a block.
struct StatementSite {
  Node* block = nullptr;
  std::size_t at = 0;
  Visible visible;

  Nodes::iterator position() const {
    return block->children.begin() + static_cast<std::ptrdiff_t>(at);
  }
};

using Filter = std::function<bool(const Node&)>;

std::optional<ValueSite> pick_value(Node& program, support::Random& random, const Filter& wanted);
// Each comes before those that it holds.
std::vector<Node*> all_values(Node& program);
// Before a statement, or at the end of a block.
std::optional<StatementSite> pick_gap(Node& program, support::Random& random);
// A statement that can be copied, moved or removed without breaking a loop or a declaration.
std::optional<StatementSite> pick_statement(Node& program, support::Random& random,
                                            const Filter& wanted);

// Whether the node or any below it passes.
bool any_node(const Node& root, const Filter& test);

// One of `names` that starts as `like` does, up to its digits. In a generated program that means
// the same type. Empty if there is none.
std::string pick_namesake(const std::vector<std::string>& names, std::string_view like,
                          support::Random& random);

}  // namespace offtrace::fuzz
