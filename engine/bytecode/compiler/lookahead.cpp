// Looks ahead through a function body, for its variables and labels, before any code is emitted.
#include <unordered_set>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

bool has_own_frame(const Node& node) {
  return node.is(Kind::Function) || node.is(Kind::ClassLike) || node.is(Kind::Closure);
}

// Adds variables to a list of names, each of them once. The names it sees must outlive it.
class Collector {
 public:
  explicit Collector(std::vector<std::string>& names)
      : names_(names), earlier_(names), seen_(earlier_.begin(), earlier_.end()) {}

  void collect(const Node& node) {
    if (node.is(Kind::Variable) && !is_this(node)) add(node.text);
    if (node.is(Kind::Static)) {
      for (const Node& declarator : node.children) add(declarator.text);
    }
    if (node.is(Kind::Closure)) collect(node[3]);
    if (has_own_frame(node)) return;
    for (const Node& child : node.children) collect(child);
  }

 private:
  void add(const std::string& name) {
    if (seen_.insert(name).second) names_.push_back(name);
  }

  std::vector<std::string>& names_;
  const std::vector<std::string> earlier_;  // a copy, since growing moves the strings of names_
  std::unordered_set<std::string_view> seen_;
};

void scan(const Node& node, Program& program, Collector& globals) {
  if (node.is(Kind::Global)) globals.collect(node);
  // A trait's method can get the name as an alias, which is an Identifier.
  if ((node.is(Kind::Method) || node.is(Kind::Identifier)) &&
      runtime::same_name(node.text, "__get"))
    program.declares_get = true;
  for (const Node& child : node.children) scan(child, program, globals);
}

std::size_t count_returns(const Node& node, bool under_finally) {
  if (has_own_frame(node)) return 0;
  under_finally = under_finally || (node.is(Kind::Try) && node[2].present());
  std::size_t count = under_finally && node.is(Kind::Return) ? 1 : 0;
  for (const Node& child : node.children) count += count_returns(child, under_finally);
  return count;
}

// Loops, switches and finally blocks cannot be entered by `goto`, so their labels are their own.
void collect_labels(const Node& node, std::vector<std::string>& labels) {
  switch (node.kind) {
    case Kind::Label: labels.push_back(node.text); break;
    case Kind::Try:
      collect_labels(node[0], labels);
      collect_labels(node[1], labels);
      break;
    case Kind::File:
    case Kind::Block:
    case Kind::List:
    case Kind::If:
    case Kind::Case:
    case Kind::Catch:
      for (const Node& child : node.children) collect_labels(child, labels);
      break;
    default: break;
  }
}

}  // namespace

void collect_variables(const Node& node, std::vector<std::string>& names) {
  Collector(names).collect(node);
}

void scan_file(const Node& node, Program& program, std::vector<std::string>& globals) {
  Collector collector(globals);
  scan(node, program, collector);
}

std::size_t count_returns_through_finally(const Node& node) {
  return count_returns(node, false);
}

std::vector<std::string> labels_in(const Node& body) {
  std::vector<std::string> labels;
  collect_labels(body, labels);
  return labels;
}

}  // namespace offtrace::bytecode
