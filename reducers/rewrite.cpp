// Copies a tree with its changes.
#include "reducers/rewrite.h"

#include <utility>

namespace offtrace::reducers {
namespace {

// Whether it takes any number of children.
bool is_sequence(const Node& node) {
  switch (node.kind) {
    case Kind::List:
    case Kind::File:
    case Kind::Block:
    case Kind::Array:
    case Kind::Interpolation:
    case Kind::ShellCommand:
    case Kind::UnionType:
    case Kind::IntersectionType:
    case Kind::Isset:
    case Kind::Exit:
    case Kind::Echo:
    case Kind::Global:
    case Kind::Static:
    case Kind::Unset:
    case Kind::Const:
    case Kind::Use: return true;
    default: return false;
  }
}

// For a place that takes exactly one node. A statement there is a body or an `else`.
Node as_one(const Nodes& nodes) {
  if (nodes.empty()) return build::none();
  const Node& first = nodes[0];
  const bool fits = !is_statement(first) || first.is(Kind::Block) || first.is(Kind::If) ||
                    first.is(Kind::ClassLike) || first.is(Kind::Function);
  return nodes.size() == 1 && fits ? first : build::block(nodes);
}

}  // namespace

void Rewrite::replace(const Node& node, Node replacement) {
  splice(node, build::nodes(std::move(replacement)));
}

Node Rewrite::apply(const Node& node) const {
  const auto renamed = texts_.find(&node);
  Node copy{.kind = node.kind,
            .op = node.op,
            .flags = node.flags,
            .line = node.line,
            .text = renamed == texts_.end() ? node.text : renamed->second};
  copy.children.reserve(node.children.size());
  for (const Node& child : node.children) {
    const auto change = changes_.find(&child);
    if (change == changes_.end()) {
      copy.children.push_back(apply(child));
    } else if (is_sequence(node)) {
      copy.children.insert(copy.children.end(), change->second.begin(), change->second.end());
    } else {
      copy.children.push_back(as_one(change->second));
    }
  }
  return copy;
}

Node Rewrite::result_of(const Node& node) const {
  const auto change = changes_.find(&node);
  return change == changes_.end() ? apply(node) : as_one(change->second);
}

Edit replacing(const Node& node, const Node& part) {
  return [&node, &part](Rewrite& rewrite) { rewrite.replace(node, part); };
}

Edit replacing(const Node& node, Node&& replacement) {
  return [&node, replacement = std::move(replacement)](Rewrite& rewrite) {
    rewrite.replace(node, replacement);
  };
}

Edit removing(const Node& node) {
  return [&node](Rewrite& rewrite) { rewrite.remove(node); };
}

}  // namespace offtrace::reducers
