// Copies a statement from another program, and has it use this program's variables.
#include <algorithm>
#include <map>

#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {
namespace {

// Whether it means the same away from its own classes, functions, loops and result type.
bool is_portable(const Node& candidate) {
  return !any_node(candidate, [](const Node& node) {
    switch (node.kind) {
      case Kind::Break:
      case Kind::Continue:
      case Kind::Return:
      case Kind::Yield:
      case Kind::Property:
      case Kind::StaticProperty:
      case Kind::ClassConstant:
      case Kind::MethodCall:
      case Kind::StaticCall:
      case Kind::New:
      case Kind::Closure:
      case Kind::ArrowFunction: return true;
      case Kind::Call: return !node[0].is(Kind::Name);
      case Kind::Unary: return node.op == Operator::YieldFrom;
      default: return false;
    }
  });
}

bool declares(const Node& program, const std::string& symbol) {
  return any_node(program, [&](const Node& node) {
    return (node.is(Kind::Function) && node.text == symbol) ||
           (node.is(Kind::Const) && node[0].text == symbol);
  });
}

void rename(Node& node, const std::map<std::string, std::string>& names) {
  if (const auto found = names.find(node.text); node.is(Kind::Variable) && found != names.end()) {
    node.text = found->second;
  }
  for (Node& child : node.children) rename(child, names);
}

bool mentions(const Node& code, const std::string& variable_name) {
  return any_node(code, [&](const Node& node) {
    return node.is(Kind::Variable) && node.text == variable_name;
  });
}

}  // namespace

bool splice_statement(const Mutation& mutation) {
  Node donor = mutation.donor;
  const auto source = pick_statement(donor, mutation.random, is_portable);
  const auto gap = pick_gap(mutation.program, mutation.random);
  if (!source || !gap) return false;
  Node code = *source->position();
  if (any_node(code, [&](const Node& node) {
        return (node.is(Kind::Name) || node.is(Kind::Constant)) && declares(donor, node.text);
      })) {
    return false;
  }

  std::map<std::string, std::string> names;
  const std::vector<std::string>& writable = source->visible.writable;
  for (const std::string& each : source->visible.readable) {
    if (!mentions(code, each)) continue;
    const bool may_be_written = std::ranges::find(writable, each) != writable.end();
    names[each] = pick_namesake(may_be_written ? gap->visible.writable : gap->visible.readable,
                                each, mutation.random);
    if (names[each].empty()) return false;
  }
  // The statement's own variables, such as the counter of a loop in it, must not be ours too.
  for (const std::string& each : gap->visible.readable) {
    if (!names.contains(each) && mentions(code, each)) return false;
  }
  rename(code, names);
  gap->block->children.insert(gap->position(), std::move(code));
  return true;
}

}  // namespace offtrace::fuzz
