// Making, copying and testing objects. Their properties are places, in places.cpp.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {

Node fresh_object(Context& context, Type type) {
  if (context.random.percent(35)) {
    context.charge(6);
    return unary(Operator::Clone, context.expression(type));
  }
  Node made = literal(context, type);
  if (context.scope.in_class && context.random.percent(50)) {
    made[0] = name(context.random.one_of({"static", "self"}));
  } else if (context.uses(Feature::DynamicCalls, 50)) {
    made[0] = node(Kind::ClassConstant, nodes(context.leaf(type), identifier("class")));
  }
  made[1].children.push_back(context.expression(Type::Small));
  const bool is_static = made[0].is(Kind::Name) && made[0].text == "static";
  return is_static ? checked_as(context, std::move(made), "static") : made;
}

Node class_test(Context& context, Type /*type*/) {
  if (context.program.classes.empty()) return none();
  Node object = context.leaf(Type::Object);
  if (context.random.percent(20)) {
    return binary(Operator::Identical, std::move(object), context.leaf(Type::Object));
  }
  return node(Kind::InstanceOf,
              nodes(std::move(object), name(context.random.pick(context.program.classes))));
}

// A clone of $this has the same private properties, but is not known to be of the same class.
bool cloning(Context& context, Nodes& out) {
  const auto source = find_variable(context, Type::Object, Use::Read);
  if (!source || source->optional) return false;
  context.charge(6);
  Node value = context.random.percent(75) ? unary(Operator::Clone, source->node) : source->node;
  Place& copy = context.declare(out, Type::Object, std::move(value));
  copy.own = source->own;
  copy.writable = !source->own;
  const Place kept = copy;
  {
    // What follows is about the copy alone.
    const Override variables(context.scope.variables, {kept});
    const Override expressions(context.scope.expressions, {});
    update(context, out);
  }
  return true;
}

bool property_loop(Context& context, Nodes& out) {
  if (context.program.classes.empty() || draw_trips(context) < 3) return false;
  out.push_back(foreach_over(context, context.leaf(Type::Object), Type::Word, Type::Any, 4));
  return true;
}

// An object that never leaves its function, with declared or dynamic properties.
bool local_object(Context& context, Nodes& out) {
  const Node holder = variable(context.fresh_name("bag"));
  context.charge(10);
  out.push_back(
      statement(assign(holder, new_object(context.random.one_of({"stdClass", "Record"})))));
  for (const char* member : {"first", "second"}) {
    const Type type = context.storable_type(kScalars);
    const Place place = {
        .node = property(holder, member), .type = type, .optional = context.random.percent(30)};
    if (!place.optional) out.push_back(statement(assigned(context, place)));
    context.scope.variables.push_back(place);
  }
  context.add_statement(out);
  return true;
}

bool overloaded_element(Context& context, Nodes& out) {
  if (context.program.classes.empty()) return false;
  const Node holder = variable(context.fresh_name("box"));
  context.charge(30);
  out.push_back(statement(assign(holder, new_object("Box"))));
  const Type type = context.storable_type(kNumbers | Type::Loose | Type::Word);
  const Place place = {.node = index(holder, literal(context, Type::Index)),
                       .type = type,
                       .referable = false,
                       .optional = true};
  out.push_back(statement(assigned(context, place)));
  // `++` would not reach offsetSet(), so this is the one place where the element is updated.
  if (type == Type::Number || type == Type::Float) {
    out.push_back(
        statement(compound_assign(Operator::Add, place.node, context.leaf(Type::Number))));
  }
  context.scope.variables.push_back(place);
  context.add_statement(out);
  return true;
}

}  // namespace offtrace::fuzz
