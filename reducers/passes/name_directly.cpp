// Turns the roundabout ways to name a function, a variable or a member into the plain one.
#include <algorithm>

#include "engine/syntax/characters.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// The name that a string literal spells, less any namespace. Empty if it spells none.
std::string name_in(const Node& node) {
  if (!node.is(Kind::String)) return {};
  const std::string name = node.text.substr(node.text.rfind('\\') + 1);
  const bool is_name = !name.empty() && !syntax::is_digit(name[0]) &&
                       std::ranges::all_of(name, syntax::continues_name);
  return is_name ? name : std::string();
}

bool makes_callable(const Node& node) {
  if (!is_call(node)) return false;
  const Nodes& arguments = node.children.back().children;
  return arguments.size() == 1 && arguments[0].is(Kind::CallablePlaceholder);
}

Nodes all_but_first(const Node& list) {
  return {list.children.begin() + 1, list.children.end()};
}

void propose_for_call(const Node& call, Edits& edits) {
  const Node& callee = call[0];
  const Node& arguments = call[1];
  if (const std::string name = name_in(callee); !name.empty()) {
    edits.push_back(replacing(callee, build::name(name)));
  } else if (makes_callable(callee)) {
    Node direct = callee;
    direct.children.back() = arguments;
    edits.push_back(replacing(call, std::move(direct)));
  } else if (callee_of(call) == "call_user_func" && !arguments.children.empty() &&
             is_expression(arguments[0])) {
    edits.push_back(replacing(call, build::call(arguments[0], all_but_first(arguments))));
  }
}

void propose_for(const Node& node, Edits& edits) {
  if (node.is(Kind::Call)) {
    propose_for_call(node, edits);
  } else if (node.is(Kind::VariableVariable) && !name_in(node[0]).empty()) {
    edits.push_back(replacing(node, build::variable(name_in(node[0]))));
  } else if (node.is(Kind::Property) || node.is(Kind::MethodCall)) {
    if (const std::string name = name_in(node[1]); !name.empty())
      edits.push_back(replacing(node[1], build::identifier(name)));
  }
  // `(new ReflectionClass(A::class))->newInstanceWithoutConstructor()`, as a replay has it.
  if (node.is(Kind::MethodCall) && key_of(node[1].text) == "newinstancewithoutconstructor" &&
      node[0].is(Kind::New) && node[0][1].children.size() == 1) {
    const Node& named = node[0][1][0];
    const std::string name = named.is(Kind::ClassConstant) ? named[0].text : name_in(named);
    if (!name.empty()) edits.push_back(replacing(node, build::new_object(name)));
  }
  // `$closure->call($object, ...)`, where the closure can do without `$this`.
  if (node.is(Kind::MethodCall) && key_of(node[1].text) == "call" && !node[2].children.empty())
    edits.push_back(replacing(node, build::call(node[0], all_but_first(node[2]))));
}

}  // namespace

bool name_directly(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) propose_for(site.node, edits);
    return edits;
  });
}

}  // namespace offtrace::reducers
