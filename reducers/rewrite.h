// Changes to a syntax tree, recorded against its nodes and then applied to a copy.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/syntax/build.h"
#include "reducers/outline.h"

namespace offtrace::reducers {

namespace build = syntax::build;
using build::Nodes;

class Rewrite {
 public:
  // From a list, the node disappears. Anywhere else, None takes its place.
  void remove(const Node& node) { changes_[&node].clear(); }
  void replace(const Node& node, Node replacement);
  // For a list's item or a statement.
  void splice(const Node& node, Nodes replacements) { changes_[&node] = std::move(replacements); }
  // Changes the node's text, and leaves its children open to other changes.
  void rename(const Node& node, std::string text) { texts_[&node] = std::move(text); }

  bool empty() const { return changes_.empty() && texts_.empty(); }

  // A copy of `node` with the changes so far to what is below it.
  Node apply(const Node& node) const;
  // The same, but the node itself may have been replaced too.
  Node result_of(const Node& node) const;

 private:
  std::unordered_map<const Node*, Nodes> changes_;
  std::unordered_map<const Node*, std::string> texts_;
};

// One candidate. It is worked out only when its turn comes, and may then turn out to be no change.
using Edit = std::function<void(Rewrite&)>;
using Edits = std::vector<Edit>;

// Nodes that are passed by reference must outlive the edit.
Edit replacing(const Node& node, const Node& part);
Edit replacing(const Node& node, Node&& replacement);
Edit removing(const Node& node);

}  // namespace offtrace::reducers
