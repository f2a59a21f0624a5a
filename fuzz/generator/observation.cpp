// How values reach the output. Observing changes what a JIT does, so each function draws its own
// way, from an addition that stays in a register to an echo that forces everything out.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

Node sink_variable() {
  return variable("seen");
}

Type taken_by(Sink sink) {
  switch (sink) {
    case Sink::Sum: return Type::Loose;
    case Sink::Mix: return Type::Small;
    case Sink::Log: return Type::Any;
    default: return Type::Int;
  }
}

void open(Context& context, Nodes& out, Sink sink) {
  using enum Sink;
  context.scope.sink = sink;
  Node empty = integer(0);
  if (sink == Tally) empty = array(Nodes(4, integer(0)));
  if (sink == Log) empty = array();
  if (sink == Text) empty = string("");
  out.push_back(statement(assign(sink_variable(), std::move(empty))));
}

}  // namespace

void open_sink(Context& context, Nodes& out) {
  using enum Sink;
  open(context, out,
       context.random.one_of({Sum, Sum, Sum, Sum, Mix, Mix, Tally, Log, Log, Text, Echo}));
}

void open_sink_for(Context& context, Nodes& out, Type result) {
  if (result == Type::Small || result == Type::Int) return open(context, out, Sink::Mix);
  if (fitting(result).has(Type::Float)) return open(context, out, Sink::Sum);
  if (context.random.percent(40)) context.scope.sink = Sink::Echo;
}

Node with_sink(Context& context, Node result) {
  switch (context.scope.sink) {
    case Sink::Mix: return binary(Operator::BitXor, sink_variable(), std::move(result));
    case Sink::Sum: return binary(Operator::Add, sink_variable(), std::move(result));
    default: return result;
  }
}

Node record(Context& context, Node value, Type type) {
  using enum Operator;
  const Sink sink = context.scope.sink;
  if (!fitting(taken_by(sink)).has(type)) return none();
  context.charge(3);
  switch (sink) {
    case Sink::None: return none();
    case Sink::Sum: return statement(compound_assign(Add, sink_variable(), std::move(value)));
    case Sink::Mix: {
      Node mixed = binary(Add, binary(Multiply, sink_variable(), integer(31)), std::move(value));
      return statement(
          assign(sink_variable(), binary(BitAnd, std::move(mixed), integer(0xFFFFFFF))));
    }
    case Sink::Tally:
      if (type != Type::Index) value = binary(BitAnd, std::move(value), integer(3));
      return statement(unary(PreIncrement, index(sink_variable(), std::move(value))));
    case Sink::Log:
      context.charge(kScalars.has(type) ? 10 : 50);
      return statement(assign(index(sink_variable()), std::move(value)));
    case Sink::Text: return statement(compound_assign(Concat, sink_variable(), std::move(value)));
    case Sink::Echo: context.charge(8); return echo(nodes(std::move(value), string(" ")));
  }
  return none();
}

Node observed(Context& context, Node value, Type type) {
  const Sink sink = context.scope.sink;
  if (sink == Sink::None || type == Type::Callable) return statement(std::move(value));
  // A sum would lose the sign of a zero, and everything after a NAN.
  const bool is_exact = sink == Sink::Log || (kInts.has(type) && fitting(taken_by(sink)).has(type));
  if (is_exact) return record(context, std::move(value), type);
  if (type == Type::Bool) {
    return record(context, unary(Operator::CastInt, std::move(value)), Type::Tiny);
  }
  if (type != Type::Int) {
    context.charge(kScalars.has(type) ? 15 : 50);
    value = call("crc32", nodes(call("serialize", nodes(std::move(value)))));
  }
  return record(context, binary(Operator::Modulo, std::move(value), integer(65521)), Type::Small);
}

bool observation(Context& context, Nodes& out) {
  if (context.scope.sink == Sink::None) return false;
  const Type type = taken_by(context.scope.sink);
  const auto place = find_place(context, fitting(type), Use::Read);
  Node value =
      place && context.random.percent(60) ? read(context, *place) : context.expression(type);
  out.push_back(record(context, std::move(value), type));
  return true;
}

Node snapshot(Context& context, std::size_t most_variables) {
  Nodes values;
  for (const Place& place : context.scope.variables) {
    if (!place.writable || !fitting(Type::Any).has(place.type)) continue;
    values.push_back(place.optional ? binary(Operator::Coalesce, place.node, null()) : place.node);
  }
  if (values.size() > most_variables) {
    context.random.shuffle(values);
    values.resize(most_variables);
  }
  if (context.scope.sink != Sink::None) values.push_back(sink_variable());
  context.charge(10.0 * static_cast<double>(values.size()));
  return array(std::move(values));
}

}  // namespace offtrace::fuzz
