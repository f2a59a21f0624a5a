// Callables. All share one signature, so a call site can meet any of them.
#include "fuzz/generator/members.h"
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

// A class with the function's code as both __invoke() and the static method run().
Node invokable_class(const Node& callback) {
  Node invoke = method("__invoke", callback[0].children, callback[2].children);
  Node run = with(Flag::Static, method("run", callback[0].children, callback[2].children));
  return class_like("Action", none(), {}, nodes(std::move(invoke), std::move(run)));
}

bool may_make_closure(const Scope& scope) {
  return !scope.in_callback && scope.purity == Purity::Free;
}

Node closure_like(Context& context, Routine routine) {
  for (Parameter& each : routine.parameters) each.name = context.fresh_name(each.type);
  Scope inner = callback_scope(context, routine);
  inner.in_class = context.scope.in_class;
  const bool arrow = context.random.percent(45);

  Nodes used;
  for (Place outer : context.scope.variables) {
    if (!outer.node.is(Kind::Variable) || outer.optional || !kData.has(outer.type)) continue;
    const bool is_this = outer.node.text == "this";
    if (!is_this && !arrow) {
      if (used.size() == 3 || context.random.percent(55)) continue;
      const bool shared = outer.writable && !outer.pinned && context.uses(Feature::References, 60);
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

}  // namespace

void declare_callbacks(Context& context) {
  Routine signature = draw_signature(context, Routine::Form::Callback);
  signature.cost = kCallbackCost;
  for (std::size_t number = 0; number < 2; ++number) {
    Routine routine = signature;
    routine.name = callback_name(signature, number);
    const Override scope(context.scope, callback_scope(context, routine));
    Node definition = define(context, Kind::Function, routine);
    if (number == 0 && context.has(Feature::DynamicCalls))
      context.program.statements.push_back(invokable_class(definition));
    context.program.statements.push_back(std::move(definition));
  }
  context.program.callback = std::move(signature);
}

Node named_callback(Context& context) {
  if (context.uses(Feature::DynamicCalls, 40)) {
    if (context.random.percent(50)) return new_object("Action");
    return array(nodes(class_constant("Action", "class"), string("run")));
  }
  std::string chosen = callback_name(context.program.callback, context.random.below(2));
  if (!context.uses(Feature::CallableSyntax, 60)) return function_name(context, chosen);
  return call(std::move(chosen), nodes(node(Kind::CallablePlaceholder)));
}

Node closure(Context& context, Type /*type*/) {
  return may_make_closure(context.scope) ? closure_like(context, context.program.callback) : none();
}

Node checked_as(Context& context, Node value, const std::string& type) {
  if (!may_make_closure(context.scope) || !context.uses(Feature::TypeDeclarations, 40))
    return value;
  context.charge(14);
  Node same = node(Kind::ArrowFunction, nodes(list(nodes(parameter("checked", none(), none()))),
                                              name(type), variable("checked")));
  return call(std::move(same), nodes(std::move(value)));
}

// Compiled code that is entered from one of PHP's own functions.
Node higher_order_call(Context& context, Type type) {
  if (!may_make_closure(context.scope) || context.affordable(4 * kCallbackCost) < 1) return none();
  context.charge(4 * kCallbackCost);
  const Type array = type == Type::Map ? type : Type::Row;
  const Parameter element = {.type = context.element_of(array)};
  Node subject = context.leaf(array);
  if (type == Type::Map && context.random.percent(50)) {
    Node test = closure_like(context, {.parameters = {element}, .result = Type::Bool});
    return call("array_filter", nodes(std::move(subject), std::move(test)));
  }
  if (type != Type::Number) {
    Node map = closure_like(context, {.parameters = {element}, .result = element.type});
    return call("array_map", nodes(std::move(map), std::move(subject)));
  }
  Node fold = closure_like(context, {.parameters = {{.type = type}, element}, .result = type});
  return call("array_reduce", nodes(std::move(subject), std::move(fold), context.leaf(type)));
}

Node callback_call(Context& context, Type type) {
  const Routine& signature = context.program.callback;
  if (signature.name.empty() || context.scope.in_callback) return none();
  if (!fitting(type).has(signature.result) || !can_call(context, signature)) return none();
  Node callee = context.random.percent(75) ? context.leaf(Type::Callable)
                                           : context.expression(Type::Callable);
  if (context.random.percent(25)) callee = checked_as(context, std::move(callee), "callable");
  auto arguments = arguments_for(context, signature);
  return arguments ? call(std::move(callee), std::move(*arguments)) : none();
}

}  // namespace offtrace::fuzz
