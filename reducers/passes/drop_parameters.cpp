// Removes a parameter along with the argument for it in every call.
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

struct Slot {
  const Site& function;
  std::size_t position;

  const Node& parameter() const { return function.node[0][position]; }
};

// A closure has no name, but the variable that it is assigned to has.
std::vector<const Site*> calls_to(const Outline& outline, const Site& function) {
  if (!function.node.text.empty()) return calls_of(outline, function);
  std::vector<const Site*> calls;
  for (const Site& site : outline) {
    if (!site.is(Kind::Call)) continue;
    const bool is_held = function.is_in(Kind::Assign) && site.node[0] == function.parent->node[0];
    if (is_held || &site.node[0] == &function.node) calls.push_back(&site);
  }
  return calls;
}

const Node* argument_for(const Slot& slot, const Node& call) {
  const std::vector<Node>& arguments = call.children.back().children;
  for (const Node& argument : arguments) {
    if (argument.is(Kind::NamedArgument) && argument.text == slot.parameter().text)
      return &argument;
  }
  return slot.position < arguments.size() && is_expression(arguments[slot.position])
             ? &arguments[slot.position]
             : nullptr;
}

// Returns what the last call passed, or else the default. Methods of one name change together.
Node remove_everywhere(const Outline& outline, const Slot& slot, Rewrite& rewrite) {
  rewrite.remove(slot.parameter());
  for (const Site& site : outline) {
    const bool overrides = site.is(Kind::Method) && site.node.text == slot.function.node.text &&
                           key_of(site.node.text) != "__construct";
    if (overrides && slot.position < site.node[0].children.size()) {
      rewrite.remove(site.node[0][slot.position]);
    }
  }
  const Node* value = &slot.parameter()[1];
  for (const Site* call : calls_to(outline, slot.function)) {
    if (const Node* argument = argument_for(slot, call->node)) {
      rewrite.remove(*argument);
      value = argument->is(Kind::NamedArgument) ? &(*argument)[0] : argument;
    }
  }
  return value->present() && !value->is(Kind::Variable) ? *value : build::integer(0);
}

// The body reads the argument where it read the parameter.
Edit substituting(const Outline& outline, const Slot& slot) {
  return [&outline, slot](Rewrite& rewrite) {
    const Node value = remove_everywhere(outline, slot, rewrite);
    for (const Site& site : slot.function.child(2).subtree()) {
      if (site.is(Kind::Variable) && site.node.text == slot.parameter().text && site.is_value()) {
        rewrite.replace(site.node, value);
      }
    }
  };
}

// The body starts by assigning the argument.
Edit assigning(const Outline& outline, const Slot& slot) {
  return [&outline, slot](Rewrite& rewrite) {
    Node value = remove_everywhere(outline, slot, rewrite);
    Node body = rewrite.apply(slot.function.node[2]);
    body.children.insert(
        body.children.begin(),
        build::statement(build::assign(build::variable(slot.parameter().text), std::move(value))));
    rewrite.replace(slot.function.node[2], std::move(body));
  };
}

}  // namespace

bool drop_parameters(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) {
      if (!is_function(site.node) || site.is(Kind::Hook)) continue;
      for (std::size_t position = site.node[0].children.size(); position-- > 0;) {
        const Slot slot{site, position};
        if (!slot.parameter().is(Kind::Parameter)) continue;
        edits.emplace_back(
            [&outline, slot](Rewrite& rewrite) { remove_everywhere(outline, slot, rewrite); });
        edits.push_back(substituting(outline, slot));
        if (site.node[2].is(Kind::Block)) edits.push_back(assigning(outline, slot));
      }
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
