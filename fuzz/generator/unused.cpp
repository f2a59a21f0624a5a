// Removes the functions, classes and methods that nothing names. They would never run, and each
// run would still pay to compile them.
#include <cctype>
#include <map>
#include <set>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// Without a namespace, or the prefix that hides a method behind __call.
std::string_view plain_name(std::string_view text) {
  text.remove_prefix(text.rfind('\\') + 1);
  if (text.starts_with(kHiddenPrefix)) text.remove_prefix(kHiddenPrefix.size());
  return text;
}

// PHP itself calls the methods that have no number in their name.
bool must_be_named(const Node& node) {
  return node.is(Kind::Function) || node.is(Kind::ClassLike) ||
         (node.is(Kind::Method) && std::isdigit(node.text.back()) != 0);
}

class Reach {
 public:
  void visit_children(const Node& parent) {
    for (const Node& node : parent.children) {
      if (node.is(Kind::Name) || node.is(Kind::Identifier) || node.is(Kind::String)) {
        mention(plain_name(node.text));
      } else if (is_unused(node)) {
        waiting_.emplace(plain_name(node.text), &node);
      } else {
        visit_children(node);
      }
    }
  }

  void remove_unused(Node& parent) const {
    std::erase_if(parent.children, [this](const Node& node) { return is_unused(node); });
    for (Node& node : parent.children) {
      if (node.is(Kind::ClassLike)) remove_unused(node[2]);
    }
  }

 private:
  bool is_unused(const Node& node) const {
    return must_be_named(node) && !mentioned_.contains(plain_name(node.text));
  }

  void mention(std::string_view text) {
    if (mentioned_.contains(text)) return;
    mentioned_.emplace(text);
    while (const auto woken = waiting_.extract(text)) visit_children(*woken.mapped());
  }

  std::set<std::string, std::less<>> mentioned_;
  std::multimap<std::string_view, const Node*> waiting_;
};

}  // namespace

void remove_unused_declarations(Node& file) {
  Reach reach;
  reach.visit_children(file);
  reach.remove_unused(file);
}

}  // namespace offtrace::fuzz
