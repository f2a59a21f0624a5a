// Signatures and bodies of the short functions that hot code calls, and a JIT inlines.
#include <algorithm>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

constexpr double kCallCost = 4;
constexpr double kHelperBudget = 120;

bool is_constant_type(const Context& context, Type type) {
  if (kArrays.has(type)) return is_constant_type(context, context.element_of(type));
  return kScalars.has(type);
}

Node result_declaration(const Context& context, const Routine& routine) {
  return routine.declares_result ? type_declaration(context, routine.result) : none();
}

void add_statics_and_globals(Context& context, Nodes& out) {
  if (context.uses(Feature::Statics, 70)) {
    const Type type = context.storable_type(kScalars);
    const std::string local = context.fresh_name(type);
    out.push_back(node(Kind::Static, nodes(declarator(local, literal(context, type)))));
    context.scope.variables.push_back({variable(local), type});
  }
  for (const Place& global : context.program.globals) {
    const auto same = [&](const Place& place) { return place.node == global.node; };
    if (std::ranges::any_of(context.scope.variables, same) || context.random.percent(40)) continue;
    out.push_back(node(Kind::Global, nodes(global.node)));
    context.scope.variables.push_back(global);
  }
}

void add_function(Context& context, Node definition, const Routine& routine) {
  context.program.statements.push_back(std::move(definition));
  context.program.routines.push_back(routine);
}

}  // namespace

namespace {

Node exact_declaration(const Context& context, Type type) {
  if (fitting(Type::Int).has(type)) return name("int");
  if (kStrings.has(type)) return name("string");
  if (kArrays.has(type)) return name("array");
  switch (type) {
    case Type::Float: return name("float");
    case Type::Number: return node(Kind::UnionType, nodes(name("int"), name("float")));
    case Type::Bool: return name("bool");
    case Type::Object: return name(context.program.object_type);
    default: return name("mixed");
  }
}

}  // namespace

// A wider type than the values need changes what the optimizer may assume, and nothing else.
Node type_declaration(const Context& context, Type type) {
  Node exact = exact_declaration(context, type);
  if (!context.has(Feature::NullableTypes)) return exact;
  if (type == Type::Loose) {
    return node(Kind::UnionType,
                nodes(name("int"), name("float"), name("string"), name("bool"), name("null")));
  }
  if (exact.is(Kind::Name))
    return exact.text == "mixed" ? exact : node(Kind::NullableType, nodes(std::move(exact)));
  exact.children.push_back(name("null"));
  return exact;
}

Routine draw_signature(Context& context, Routine::Form form) {
  const bool callback = form == Routine::Form::Callback;
  // A Text that goes in and comes out again would grow faster than by a Word a statement.
  const Types types = callback ? kScalars : kScalars | kArrays | Type::Object;
  Routine routine = {
      .name = context.fresh_name(form == Routine::Form::Method ? "method" : "helper"),
      .form = form};
  routine.result = context.storable_type(context.random.percent(80) ? kScalars : types);
  routine.declares_result = context.uses(Feature::TypeDeclarations, 60);
  routine.throws = !callback && context.uses(Feature::Exceptions, 35);

  const int count = context.uses(Feature::Pressure, 50)
                        ? context.random.between(5, 10)
                        : context.random.between(callback ? 1 : 0, 3);
  // With a clock, the callee can warm up and then change too.
  if (context.random.percent(55)) {
    routine.parameters.push_back({.name = context.fresh_name(Type::Tiny),
                                  .type = Type::Tiny,
                                  .declared = context.uses(Feature::TypeDeclarations, 60),
                                  .range = kClockRange});
  }
  bool defaults = false;
  for (int made = 0; made < count; ++made) {
    Parameter parameter;
    parameter.type = context.random.percent(25)
                         ? Type::Tiny
                         : context.storable_type(callback ? types : types | Type::Any);
    parameter.name = context.fresh_name(parameter.type);
    parameter.declared = context.uses(Feature::TypeDeclarations, 60);
    if (defaults && !is_constant_type(context, parameter.type)) break;
    defaults =
        defaults || (is_constant_type(context, parameter.type) && context.random.percent(15));
    parameter.has_default = defaults;
    parameter.by_reference = !callback && !defaults && parameter.type != Type::Tiny &&
                             parameter.type != Type::Any && context.uses(Feature::References, 35);
    routine.parameters.push_back(std::move(parameter));
  }
  if (!callback && context.uses(Feature::Variadics, 60)) {
    routine.parameters.push_back(
        {.name = context.fresh_name(Type::Map), .type = Type::Map, .variadic = true});
  }
  return routine;
}

Scope scope_of(const Context& context, const Routine& routine, double budget) {
  Scope scope = {.variables = context.program.everywhere,
                 .at = {.may_throw = routine.throws},
                 .result = routine.result,
                 .room = 3,
                 .budget = budget};
  for (const Parameter& parameter : routine.parameters) {
    scope.variables.push_back({.node = variable(parameter.name),
                               .type = parameter.type,
                               .writable = !fitting(Type::Tiny).has(parameter.type),
                               .range = parameter.range});
  }
  return scope;
}

Nodes parameter_list(Context& context, const Routine& routine) {
  Nodes parameters;
  for (const Parameter& each : routine.parameters) {
    Node written =
        parameter(each.name, each.declared ? type_declaration(context, each.type) : none(),
                  each.has_default ? literal(context, each.type) : none());
    if (each.by_reference) written.set(Flag::ByReference);
    if (each.variadic) written.set(Flag::Variadic);
    parameters.push_back(std::move(written));
  }
  return parameters;
}

void add_locals(Context& context, Nodes& out, int count) {
  if (context.scope.result) add_statics_and_globals(context, out);
  for (int made = 0; made < count; ++made) {
    const Type type = context.storable_type(made >= 6 ? kNumbers : kEveryType);
    // A literal lets the optimizer know the variable's type and range, and a parameter does not.
    Node value = context.random.percent(type == Type::Callable ? 20 : 75)
                     ? literal(context, type)
                     : context.expression(type);
    const bool optional = kData.has(type) && context.uses(Feature::Unset, 25);
    context.declare(out, type, std::move(value)).optional = optional;
    // It then first comes to exist inside a loop, if at all.
    if (optional && context.random.percent(50)) out.pop_back();
  }
}

Node define(Context& context, Kind kind, Routine& routine) {
  Nodes body;
  const int statements = context.random.between(0, 3);
  // Without a sink, most of what those statements do could go wrong unseen.
  if (statements > 0 && context.random.percent(60)) open_sink_for(context, body, routine.result);
  add_locals(context, body, context.random.one_of({0, 0, 1}));
  if (routine.throws && context.random.percent(50)) guarded_throw(context, body);
  context.add_statements(body, statements, statements);
  body.push_back(return_value(with_sink(context, context.expression(routine.result))));
  routine.cost = std::max(routine.cost, context.scope.cost + kCallCost);
  Node definition = function(routine.name, parameter_list(context, routine),
                             result_declaration(context, routine), std::move(body));
  definition.kind = kind;
  return definition;
}

void declare_function(Context& context) {
  Routine routine = draw_signature(context, Routine::Form::Function);
  const Override scope(context.scope, scope_of(context, routine, kHelperBudget));
  Node definition = define(context, Kind::Function, routine);
  add_function(context, std::move(definition), routine);
}

// Recurses on an Index, once or twice, with a value that is live across the call.
void declare_recursive_function(Context& context) {
  const Type type = context.storable_type(Type::Int | Type::Float | Type::Number);
  const bool declared = context.has(Feature::TypeDeclarations);
  Routine routine = {
      .name = context.fresh_name("recurse"), .result = type, .declares_result = declared};
  routine.parameters.push_back({context.fresh_name(Type::Index), Type::Index, declared});
  routine.parameters.push_back({context.fresh_name(type), type, declared});
  const Override scope(context.scope, scope_of(context, routine, kHelperBudget / 4));
  const Node level = variable(routine.parameters[0].name);
  const auto deeper = [&] {
    return call(routine.name,
                nodes(binary(Operator::Subtract, level, integer(1)), context.expression(type)));
  };

  Nodes body = nodes(
      if_then(binary(Operator::Less, level, integer(1)), nodes(return_value(context.leaf(type)))));
  context.add_statements(body, 0, 2);
  const bool twice = context.random.percent(30);
  Node result = deeper();
  if (twice || context.random.percent(75)) {
    const Operator op = type == Type::Int ? Operator::BitXor
                                          : context.favourite({Operator::Add, Operator::Subtract});
    result = context.commuted(op, twice ? deeper() : context.expression(type), std::move(result));
  }
  body.push_back(return_value(std::move(result)));
  routine.cost = (context.scope.cost + kCallCost) * (twice ? 5 : 2);
  add_function(context,
               function(routine.name, parameter_list(context, routine),
                        result_declaration(context, routine), std::move(body)),
               routine);
}

}  // namespace offtrace::fuzz
