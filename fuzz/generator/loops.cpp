// Loops in every form. All of them end, because nothing else may write to their counters.
#include <algorithm>
#include <limits>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// What an iteration is taken to cost, before its body has been written.
constexpr double kIterationCost = 25;

Place counter_place(const std::string& counter, int trips, Type type = Type::Tiny) {
  return {.node = variable(counter), .type = type, .writable = false, .range = trips};
}

Node limit_of(Context& context, int trips) {
  auto& parameters = context.scope.limit_parameters;
  if (!parameters || context.random.percent(70)) return integer(trips);
  const std::string limit = context.fresh_name("limit");
  Node type = context.uses(Feature::TypeDeclarations, 70) ? name("int") : none();
  parameters->push_back(parameter(limit, std::move(type), integer(trips)));
  return variable(limit);
}

void add_for(Context& context, Nodes& out, int trips, int most) {
  const std::string counter = context.fresh_name(trips <= 4 ? Type::Index : Type::Tiny);
  const Place place = counter_place(counter, trips, trips <= 4 ? Type::Index : Type::Tiny);
  Node limit = limit_of(context, trips);
  Node loop = counted_for(counter, std::move(limit), loop_body(context, {place}, trips, most));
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
    return binary(Operator::Less, std::move(value), limit_of(context, trips));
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

}  // namespace

int draw_trips(Context& context) {
  if (!context.has_room()) return 0;
  // Short inner loops are worth going over budget for.
  const double spare = std::max(context.affordable(kIterationCost), 0.0);
  const int most =
      static_cast<int>(std::min(spare, 100.0)) + (context.scope.targets.size() < 2 ? 3 : 0);
  const int trips = std::min(context.random.one_of({2, 3, 3, 4, 4, 4, 5, 8, 20}), most);
  return trips < 2 || (spare == 0 && context.scope.cost > 2 * context.scope.budget) ? 0 : trips;
}

Nodes loop_body(Context& context, std::vector<Place> locals, double trips, int most,
                const Node& advance) {
  const Nested nested(context, trips);
  context.charge(4);
  for (Place& local : locals) context.scope.variables.push_back(std::move(local));
  context.scope.targets.push_back({.advance = advance});
  Nodes body;
  add_owed_calls(context, body);
  context.add_statements(body, std::min(most, 1 + most / 3), most);
  if (context.random.percent(50)) observation(context, body);
  if (context.scope.targets.size() == 1 && context.random.percent(10))
    add_retry_or_stop(context, body);
  return body;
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

// The counter is a float, or an int that starts far from 0, goes either way and may end at a limit.
bool strided_loop(Context& context, Nodes& out) {
  using Limits = std::numeric_limits<std::int64_t>;
  const int trips = draw_trips(context);
  if (trips == 0) return false;
  const int stride = context.random.one_of({1, 1, 2, 3, 16});
  const std::int64_t span = std::int64_t{stride} * trips;
  const bool in_floats = context.uses(Feature::Floats, 40);
  std::int64_t low =
      context.random.one_of<std::int64_t>({-span / 2, -span, 1, 0x7FFFFFFF - span / 2});
  if (!in_floats && context.uses(Feature::Extremes, 60))
    low = context.random.one_of({Limits::min(), Limits::max() - span});
  const auto number = [&](std::int64_t value) {
    return in_floats ? floating(static_cast<double>(value) / 4) : integer(value);
  };

  const Type type = in_floats ? Type::Float : Type::Int;
  const std::string counter = context.fresh_name(type);
  const bool rising = context.random.percent(60);
  Node loop = counted_for(counter, number(rising ? low + span : low),
                          loop_body(context, {counter_place(counter, 0, type)}, trips, 3));
  loop[0][0][1] = number(rising ? low : low + span);
  loop[1][0].op = context.random.percent(20) ? Operator::NotEqual
                  : rising                   ? Operator::Less
                                             : Operator::Greater;
  if (in_floats || stride > 1) {
    loop[2][0] = compound_assign(rising ? Operator::Add : Operator::Subtract, variable(counter),
                                 number(stride));
  } else if (!rising) {
    loop[2][0].op = Operator::PreDecrement;
  }
  out.push_back(std::move(loop));
  return true;
}

bool foreach_loop(Context& context, Nodes& out) {
  if (draw_trips(context) < 3) return false;
  const Type type = context.storable_type(kArrays);
  Node subject = context.expression(type);
  if (context.uses(Feature::Iterators, 70)) {
    context.charge(100);
    subject = new_object("Cursor", nodes(std::move(subject)));
  }
  out.push_back(foreach_over(context, std::move(subject),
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

}  // namespace offtrace::fuzz
