// Callables. All share one signature, so a call site can meet any of them.
#include <algorithm>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// Every Callable is charged this much, so none may loop or call anything dear.
constexpr double kCallbackCost = 30;

Scope callback_scope(const Context& context, const Routine& routine) {
  Scope scope = scope_of(context, routine, kCallbackCost / 3);
  scope.in_callback = true;
  scope.room = 1;
  return scope;
}

std::string callback_name(const Routine& signature, std::size_t number) {
  return signature.name + (number == 0 ? "a" : "b");
}

}  // namespace

void declare_callbacks(Context& context) {
  Routine signature = draw_signature(context, Routine::Form::Callback);
  signature.cost = kCallbackCost;
  for (std::size_t number = 0; number < 2; ++number) {
    Routine routine = signature;
    routine.name = callback_name(signature, number);
    const Override scope(context.scope, callback_scope(context, routine));
    Node definition = define(context, Kind::Function, routine);
    context.program.statements.push_back(std::move(definition));
  }
  context.program.callback = std::move(signature);
}

Node named_callback(Context& context) {
  std::string function_name = callback_name(context.program.callback, context.random.below(2));
  if (!context.uses(Feature::CallableSyntax, 60)) return string(std::move(function_name));
  return call(std::move(function_name), nodes(node(Kind::CallablePlaceholder)));
}

Node closure(Context& context, Type /*type*/) {
  if (context.scope.in_callback || context.scope.purity != Purity::Free) return none();
  Routine routine = context.program.callback;
  for (Parameter& each : routine.parameters) each.name = context.fresh_name(each.type);
  Scope inner = callback_scope(context, routine);
  const bool arrow = context.random.percent(45);

  Nodes used;
  for (Place outer : context.scope.variables) {
    if (!outer.node.is(Kind::Variable) || outer.optional || !kData.has(outer.type)) continue;
    const bool is_this = outer.node.text == "this";
    if (!is_this && !arrow) {
      if (used.size() == 3 || context.random.percent(55)) continue;
      const bool shared = outer.writable && context.uses(Feature::References, 60);
      used.push_back(shared ? by_reference(outer.node) : outer.node);
    }
    inner.variables.push_back(std::move(outer));
  }

  context.charge(10);
  const Override scope(context.scope, std::move(inner));
  if (arrow) {
    Node parameters = list(parameter_list(context, routine));
    return node(Kind::ArrowFunction,
                nodes(std::move(parameters), none(), context.expression(routine.result)));
  }
  Node made = define(context, Kind::Closure, routine);
  made.text.clear();
  made.children.push_back(list(std::move(used)));
  return made;
}

Node callback_call(Context& context, Type type) {
  const Routine& signature = context.program.callback;
  if (signature.name.empty() || context.scope.in_callback) return none();
  if (!fitting(type).has(signature.result) || !can_call(context, signature)) return none();
  Node callee = context.random.percent(75) ? context.leaf(Type::Callable)
                                           : context.expression(Type::Callable);
  auto arguments = arguments_for(context, signature);
  return arguments ? call(std::move(callee), std::move(*arguments)) : none();
}

}  // namespace offtrace::fuzz
