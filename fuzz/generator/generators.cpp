// Generators and fibers: frames that are left and entered again while their loops are running.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

constexpr double kGeneratorBudget = 120;
constexpr double kSwitchCost = 20;

// Calls one of the generators that yield a type in `yields`, and says which.
std::optional<std::pair<Node, Routine>> start_generator(Context& context, Types yields) {
  std::vector<Routine> candidates;
  for (const Routine& routine : context.program.routines) {
    if (routine.form == Routine::Form::Generator && yields.has(routine.result) &&
        can_call(context, routine))
      candidates.push_back(routine);
  }
  if (candidates.empty()) return std::nullopt;
  const Routine& routine = context.random.pick(candidates);
  auto arguments = arguments_for(context, routine);
  if (!arguments) return std::nullopt;
  return std::pair(call(routine.name, std::move(*arguments)), routine);
}

// A generator that is dropped half-way runs its finally blocks, and may not yield in them.
bool may_yield(const Scope& scope) {
  return scope.yielded && !scope.at.in_finally && scope.purity == Purity::Free;
}

Node yielded_value(Context& context, Type type) {
  context.scope.yields += context.scope.at.frequency;
  Node key = context.random.percent(25) ? context.leaf(Type::Tiny) : none();
  return node(Kind::Yield, nodes(std::move(key), context.expression(type)));
}

// for ($g = start; $g->valid(); $g->send(...)) { $value = $g->current(); ... }
Node driven_by_hand(Context& context, Node start, const Routine& routine) {
  const Node handle = variable(context.fresh_name("generator"));
  const Place value = {variable(context.fresh_name(routine.result)), routine.result};
  Node step = method_call(handle, "send", nodes(context.leaf(Type::Tiny)));
  Nodes body = loop_body(context, {value}, routine.yields, 3);
  body.insert(body.begin(), statement(assign(value.node, method_call(handle, "current"))));
  return node(Kind::For, nodes(list(nodes(assign(handle, std::move(start)))),
                               list(nodes(method_call(handle, "valid"))),
                               list(nodes(std::move(step))), block(std::move(body))));
}

}  // namespace

void declare_generator(Context& context) {
  Routine routine = draw_signature(context, Routine::Form::Generator);
  // Its finally blocks can run when it is dropped, outside the reach of any catch.
  routine.throws = false;
  const Override scope(context.scope, scope_of(context, routine, kGeneratorBudget));
  context.scope.result.reset();
  context.scope.yielded = routine.result;
  Nodes body;
  add_locals(context, body, context.random.between(0, 2));
  const int trips = context.random.between(2, 5);
  const std::string counter = context.fresh_name(Type::Tiny);
  Nodes each;
  {
    const Nested nested(context, trips);
    context.scope.variables.push_back(
        {.node = variable(counter), .type = Type::Tiny, .writable = false, .range = trips});
    context.add_statements(each, 0, 1);
    yielding(context, each);
    context.add_statements(each, 0, 2);
  }
  body.push_back(counted_for(counter, integer(trips), std::move(each)));
  routine.cost = context.scope.cost + kSwitchCost;
  routine.yields = context.scope.yields;
  context.program.statements.push_back(
      function(routine.name, parameter_list(context, routine), none(), std::move(body)));
  context.program.routines.push_back(std::move(routine));
}

bool generator_loop(Context& context, Nodes& out) {
  auto started = context.has_room() ? start_generator(context, kData) : std::nullopt;
  if (!started) return false;
  auto& [start, routine] = *started;
  out.push_back(context.random.percent(35) ? driven_by_hand(context, std::move(start), routine)
                                           : foreach_over(context, std::move(start), Type::Tiny,
                                                          routine.result, routine.yields));
  return true;
}

bool yielding(Context& context, Nodes& out) {
  Scope& scope = context.scope;
  if (!scope.yielded || !may_yield(scope)) return false;
  const Type type = *scope.yielded;
  if (auto inner =
          context.random.percent(40) ? start_generator(context, fitting(type)) : std::nullopt) {
    scope.yields += inner->second.yields * scope.at.frequency;
    out.push_back(statement(unary(Operator::YieldFrom, std::move(inner->first))));
  } else if (type == context.program.row_element && context.uses(Feature::Arrays, 20)) {
    scope.yields += 4 * scope.at.frequency;
    out.push_back(statement(unary(Operator::YieldFrom, context.leaf(Type::Row))));
  } else {
    out.push_back(statement(yielded_value(context, type)));
  }
  return true;
}

// Yields in the middle of an expression, with its temporaries and pending calls live.
Node sent_value(Context& context, Type type) {
  const std::optional<Type> yielded = context.scope.yielded;
  if (!yielded || !may_yield(context.scope)) return none();
  Node sent = yielded_value(context, *yielded);
  return binary(Operator::Coalesce, std::move(sent), literal(context, type));
}

bool suspension(Context& context, Nodes& out) {
  if (!context.scope.in_fiber) return false;
  context.charge(kSwitchCost);
  context.declare(out, Type::Small,
                  static_call("Fiber", "suspend", nodes(context.expression(Type::Small))));
  return true;
}

}  // namespace offtrace::fuzz
