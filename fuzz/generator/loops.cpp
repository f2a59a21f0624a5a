// Loops in every form. All of them end, because nothing else may write to their counters.
#include <algorithm>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// What an iteration is taken to cost, before its body has been written.
constexpr double kIterationCost = 25;

// A trip count that the budget allows, or 0.
int draw_trips(Context& context) {
  if (!context.has_room()) return 0;
  // Short inner loops are worth going over budget for.
  const double spare = std::max(context.affordable(kIterationCost), 0.0);
  const int most =
      static_cast<int>(std::min(spare, 100.0)) + (context.scope.targets.size() < 2 ? 3 : 0);
  const int trips = std::min(context.random.one_of({2, 3, 3, 4, 4, 4, 5, 8, 20}), most);
  return trips < 2 || (spare == 0 && context.scope.cost > 2 * context.scope.budget) ? 0 : trips;
}

Place counter_place(const std::string& counter, int trips, Type type = Type::Tiny) {
  return {.node = variable(counter), .type = type, .writable = false, .range = trips};
}

// `locals` are what the loop's header sets.
Nodes loop_body(Context& context, std::vector<Place> locals, double trips, int most,
                const Node& advance = none()) {
  const Nested nested(context, trips);
  context.charge(4);
  for (Place& local : locals) context.scope.variables.push_back(std::move(local));
  context.scope.targets.push_back({.advance = advance});
  Nodes body;
  context.add_statements(body, std::min(most, 1 + most / 3), most);
  if (context.random.percent(50)) observation(context, body);
  return body;
}

void add_for(Context& context, Nodes& out, int trips, int most) {
  const std::string counter = context.fresh_name(trips <= 4 ? Type::Index : Type::Tiny);
  const Place place = counter_place(counter, trips, trips <= 4 ? Type::Index : Type::Tiny);
  Node loop = counted_for(counter, integer(trips), loop_body(context, {place}, trips, most));
  if (context.random.percent(50)) loop[2][0].op = Operator::PreIncrement;
  if (context.random.percent(12)) {
    loop[0][0][1] = integer(trips - 1);
    loop[1][0] = binary(Operator::GreaterOrEqual, variable(counter), integer(0));
    loop[2][0].op = Operator::PostDecrement;
  } else if (context.random.percent(15)) {
    loop[1][0] = context.random.percent(50)
                     ? binary(Operator::LessOrEqual, variable(counter), integer(trips - 1))
                     : binary(Operator::NotIdentical, variable(counter), integer(trips));
  }
  out.push_back(std::move(loop));
}

void add_while(Context& context, Nodes& out, int trips, int most) {
  const Place counter = counter_place(context.fresh_name(Type::Tiny), trips);
  out.push_back(statement(assign(counter.node, integer(0))));
  const auto below_limit = [&](Node value) {
    return binary(Operator::Less, std::move(value), integer(trips));
  };
  const std::size_t form = context.random.below(3);
  if (form == 0) {
    Node body = block(loop_body(context, {counter}, trips, most));
    out.push_back(
        node(Kind::DoWhile,
             nodes(std::move(body), below_limit(unary(Operator::PreIncrement, counter.node)))));
  } else if (form == 1) {
    Node body = block(loop_body(context, {counter}, trips, most));
    out.push_back(node(Kind::While, nodes(below_limit(unary(Operator::PostIncrement, counter.node)),
                                          std::move(body))));
  } else {
    // A cursor, which each path moves by itself.
    const Node advance = statement(
        compound_assign(Operator::Add, counter.node, integer(context.random.between(1, 2))));
    Nodes body = loop_body(context, {counter}, trips, most, advance);
    body.push_back(statement(unary(Operator::PostIncrement, counter.node)));
    out.push_back(node(Kind::While, nodes(below_limit(counter.node), block(std::move(body)))));
  }
}

void add_loop(Context& context, Nodes& out, int trips, int most) {
  if (context.random.percent(72)) {
    add_for(context, out, trips, most);
  } else {
    add_while(context, out, trips, most);
  }
}

Node foreach_over(Context& context, Node subject, Type key_type, Type element, double trips) {
  std::vector<Place> locals = {{variable(context.fresh_name(element)), element}};
  Node value = locals[0].node;
  Node key;
  if (context.random.percent(50)) {
    key = variable(context.fresh_name(key_type));
    locals.push_back({.node = key, .type = key_type, .writable = false});
  }
  Node body = block(loop_body(context, std::move(locals), trips, 3));
  return node(Kind::Foreach,
              nodes(std::move(subject), std::move(key), std::move(value), std::move(body)));
}

}  // namespace

void add_hot_loop(Context& context, Nodes& out, int trips) {
  add_loop(context, out, trips, std::max(context.scope.room, 2));
}

bool counted_loop(Context& context, Nodes& out) {
  const int trips = draw_trips(context);
  if (trips != 0) add_loop(context, out, trips, 4);
  return trips != 0;
}

// Its trip count changes from one entry to the next, and is often or always 0.
bool rare_loop(Context& context, Nodes& out) {
  if (draw_trips(context) == 0) return false;
  Node limit;
  if (context.random.percent(50)) {
    limit = context.expression(Type::Index);
  } else {
    limit = conditional(rare_condition(context), integer(3), integer(0));
  }
  const std::string counter = context.fresh_name(Type::Index);
  out.push_back(counted_for(counter, std::move(limit),
                            loop_body(context, {counter_place(counter, 3, Type::Index)}, 1.5, 3)));
  return true;
}

bool foreach_loop(Context& context, Nodes& out) {
  if (draw_trips(context) < 3) return false;
  const Type type = context.storable_type(kArrays);
  out.push_back(foreach_over(context, context.expression(type),
                             type == Type::Map ? Type::Any : Type::Tiny, context.element_of(type),
                             5));
  return true;
}

// With a second way in, this is a loop that no structured statement can make.
bool goto_loop(Context& context, Nodes& out) {
  const int trips = draw_trips(context);
  if (trips == 0) return false;
  const Place counter = counter_place(context.fresh_name(Type::Tiny), trips);
  const std::string top = context.fresh_name("top");
  const std::string middle = context.fresh_name("middle");
  out.push_back(statement(assign(counter.node, integer(0))));
  out.push_back(if_then(context.condition(), nodes(named(Kind::Goto, middle))));
  for (const std::string& label : {top, middle}) {
    const Nested nested(context, trips);
    context.scope.variables.push_back(counter);
    out.push_back(named(Kind::Label, label));
    context.add_statements(out, 1, 2);
  }
  Node again = binary(Operator::Less, unary(Operator::PreIncrement, counter.node), integer(trips));
  out.push_back(if_then(std::move(again), nodes(named(Kind::Goto, top))));
  return true;
}

bool generator_loop(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  for (const Routine& routine : context.program.routines) {
    if (routine.form != Routine::Form::Generator || !can_call(context, routine)) continue;
    auto arguments = arguments_for(context, routine);
    if (!arguments) continue;
    out.push_back(foreach_over(context, call(routine.name, std::move(*arguments)), Type::Tiny,
                               routine.result, routine.yields));
    return true;
  }
  return false;
}

bool yielding(Context& context, Nodes& out) {
  Scope& scope = context.scope;
  // A generator that is dropped half-way runs its finally blocks, and may not yield in them.
  if (!scope.yielded || scope.at.in_finally) return false;
  if (*scope.yielded == context.program.row_element && context.uses(Feature::Arrays, 20)) {
    scope.yields += 4 * scope.at.frequency;
    out.push_back(statement(unary(Operator::YieldFrom, context.leaf(Type::Row))));
    return true;
  }
  scope.yields += scope.at.frequency;
  out.push_back(statement(node(Kind::Yield, nodes(none(), context.expression(*scope.yielded)))));
  return true;
}

}  // namespace offtrace::fuzz
