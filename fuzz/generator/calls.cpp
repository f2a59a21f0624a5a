// Calls of the program's own functions and methods.
#include <algorithm>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// A call this cheap is allowed even when the budget is spent.
constexpr double kCheapCall = 40;

bool takes_only_values(const Routine& routine) {
  return std::ranges::none_of(routine.parameters, &Parameter::by_reference);
}

void add_rest(Context& context, Nodes& arguments) {
  const Type element = context.program.map_element;
  for (Node& extra : context.expressions(element, context.random.between(0, 3))) {
    arguments.push_back(std::move(extra));
  }
  if (fitting(element).has(context.program.row_element) && context.random.percent(40)) {
    arguments.push_back(node(Kind::Spread, nodes(context.leaf(Type::Row))));
  }
}

Node argument_for(Context& context, const Parameter& parameter) {
  if (parameter.by_reference) {
    auto place = find_place(context, parameter.type, Use::Reference);
    return place ? std::move(place->node) : none();
  }
  if (parameter.range > 0) {
    if (Node time = time_of(context, parameter.range); time.present()) return time;
  }
  return parameter.declared ? for_declaration(context, parameter.type)
                            : context.expression(parameter.type);
}

// The same call, by way of a value that names the callee.
Node made_dynamic(Context& context, Node direct, const Routine& routine) {
  Node callee;
  if (direct.is(Kind::Call)) {
    callee = function_name(context, routine.name);
  } else {
    Node holder = direct.is(Kind::MethodCall) ? std::move(direct[0])
                                              : class_constant(direct[0].text, "class");
    callee = array(nodes(std::move(holder), string(routine.name)));
  }
  context.charge(6);
  Nodes& arguments = direct.children.back().children;
  // call_user_func() passes by value.
  if (takes_only_values(routine) && context.random.percent(50)) {
    const bool plain = std::ranges::none_of(
        arguments, [](const Node& each) { return each.is(Kind::NamedArgument); });
    if (plain && context.random.percent(40)) {
      return call("call_user_func_array", nodes(std::move(callee), array(std::move(arguments))));
    }
    arguments.insert(arguments.begin(), std::move(callee));
    return call("call_user_func", std::move(arguments));
  }
  return call(std::move(callee), std::move(arguments));
}

// f(...)(x), or x |> f(...)
Node through_closure(Context& context, Node direct) {
  Nodes arguments =
      std::exchange(direct.children.back().children, nodes(node(Kind::CallablePlaceholder)));
  context.charge(10);
  const bool pipes = arguments.size() == 1 && context.has(Feature::Pipes) &&
                     category_of(arguments[0].kind) == syntax::Category::Expression;
  if (pipes) return binary(Operator::Pipe, std::move(arguments[0]), std::move(direct));
  return call(std::move(direct), std::move(arguments));
}

const Place* find_own_object(const Scope& scope) {
  const auto found = std::find_if(scope.variables.rbegin(), scope.variables.rend(),
                                  [](const Place& place) { return place.own; });
  return found == scope.variables.rend() ? nullptr : &*found;
}

// Often a site that meets several classes in turn.
Node receiver(Context& context) {
  if (context.program.classes.size() > 1 && context.random.percent(25))
    return table_lookup(context, Type::Object);
  return context.expression(Type::Object);
}

Node call_of(Context& context, const Routine& routine) {
  Node object;
  if (routine.form == Routine::Form::Method) {
    object = routine.is_private ? find_own_object(context.scope)->node : receiver(context);
  }
  auto arguments = arguments_for(context, routine);
  if (!arguments) return none();
  Node direct;
  if (object.present()) {
    direct = method_call(std::move(object), routine.name, std::move(*arguments));
    if (context.uses(Feature::Nullsafe, 50)) direct.set(Flag::Nullsafe);
  } else if (routine.form == Routine::Form::StaticMethod) {
    const bool relative = context.scope.in_class && context.random.percent(70);
    const std::string holder = relative ? context.random.one_of({"static", "self"})
                                        : context.random.pick(context.program.classes);
    direct = static_call(holder, routine.name, std::move(*arguments));
  } else {
    direct = call(routine.name, std::move(*arguments));
  }
  if (context.uses(Feature::DynamicCalls, 50))
    return made_dynamic(context, std::move(direct), routine);
  if (takes_only_values(routine) && !direct.has(Flag::Nullsafe) &&
      context.uses(Feature::CallableSyntax, 30))
    return through_closure(context, std::move(direct));
  if (direct.is(Kind::StaticCall) && context.random.percent(25))
    direct[0] = context.leaf(Type::Object);
  return direct;
}

// The result is kept if there is somewhere to keep it, and now and then dropped all the same.
bool add_call(Context& context, const Routine& routine, Nodes& out) {
  if (routine.form == Routine::Form::Generator) return generator_loop(context, out);
  if (!can_call(context, routine)) return false;
  const Override depth(context.scope.depth, 1);
  Node made = routine.form == Routine::Form::Callback ? callback_call(context, routine.result)
                                                      : call_of(context, routine);
  if (!made.present()) return false;
  if (context.random.percent(85)) {
    if (Node kept = record(context, made, routine.result); kept.present()) {
      out.push_back(std::move(kept));
      return true;
    }
    if (auto target = find_place(context, routine.result, Use::Write)) {
      made = assign(std::move(target->node), std::move(made));
    }
  }
  out.push_back(statement(std::move(made)));
  return true;
}

const Routine* draw_routine(Context& context) {
  const Declarations& program = context.program;
  const bool has_callback = !program.callback.name.empty();
  if (has_callback && (program.routines.empty() || context.random.percent(40)))
    return &program.callback;
  return program.routines.empty() ? nullptr : &context.random.pick(program.routines);
}

}  // namespace

Node function_name(const Context& context, const std::string& unqualified) {
  return string(context.has(Feature::Namespaces) ? std::string(kNamespace) + "\\" + unqualified
                                                 : unqualified);
}

bool can_call(const Context& context, const Routine& routine) {
  const Scope& scope = context.scope;
  if (scope.purity != Purity::Free || (routine.throws && !scope.at.may_throw)) return false;
  if (routine.is_private && find_own_object(scope) == nullptr) return false;
  return context.affordable(routine.cost) >= 1 ||
         (routine.cost <= kCheapCall && scope.cost < 3 * scope.budget);
}

std::optional<Nodes> arguments_for(Context& context, const Routine& routine) {
  bool by_name = false;
  // The parameters of a closure have other names than those of its signature.
  const bool may_name =
      routine.form == Routine::Form::Function && context.has(Feature::NamedArguments);
  Nodes arguments;
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.variadic) {
      if (!by_name) add_rest(context, arguments);
      break;
    }
    if (parameter.has_default && context.random.percent(50)) {
      if (!may_name) break;
      by_name = true;
      continue;
    }
    Node value = argument_for(context, parameter);
    if (!value.present()) return std::nullopt;
    by_name = by_name || (may_name && context.random.percent(30));
    arguments.push_back(by_name
                            ? named(Kind::NamedArgument, parameter.name, nodes(std::move(value)))
                            : std::move(value));
  }
  // An argument too many is moved to the far end of the callee's frame.
  const bool complete = !by_name && arguments.size() == routine.parameters.size();
  if (complete && std::ranges::none_of(routine.parameters, &Parameter::variadic) &&
      context.random.percent(6))
    arguments.push_back(context.leaf(Type::Any));
  context.charge(routine.cost);
  return arguments;
}

Node routine_call(Context& context, Type type) {
  const Routine* chosen = nullptr;
  std::size_t count = 0;
  for (const Routine& routine : context.program.routines) {
    if (routine.form == Routine::Form::Generator || !fitting(type).has(routine.result)) continue;
    if (can_call(context, routine) && context.random.below(++count) == 0) chosen = &routine;
  }
  return chosen == nullptr ? none() : call_of(context, *chosen);
}

bool call_statement(Context& context, Nodes& out) {
  const Routine* routine = draw_routine(context);
  return routine != nullptr && add_call(context, *routine, out);
}

void add_owed_calls(Context& context, Nodes& out) {
  for (int owed = std::exchange(context.scope.calls_owed, 0); owed > 0; --owed) {
    context.add_statements(out, 0, 2);
    const Routine* routine = draw_routine(context);
    if (routine == nullptr) return;
    if (routine->throws) {
      add_where_caught(context, out, [&](Nodes& code) { add_call(context, *routine, code); });
    } else {
      add_call(context, *routine, out);
    }
  }
}

}  // namespace offtrace::fuzz
