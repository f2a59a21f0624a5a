// Arrays in which a compiler can guess where a key is, and changes that make the guess wrong.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

Node sometimes(Context& context) {
  return context.random.percent(50) ? late_condition(context) : context.condition();
}

// Now and then it takes one entry out, and may put it back at the end.
void add_removal(Context& context, Nodes& out, const Node& element, Type type) {
  Nodes change = nodes(node(Kind::Unset, nodes(element)));
  if (context.random.percent(60))
    change.push_back(statement(assign(element, literal(context, type))));
  out.push_back(if_then(sometimes(context), std::move(change)));
}

void add_use(Context& context, Nodes& out, Node element, Type type) {
  if (context.random.percent(30)) out.push_back(statement(assign(element, context.leaf(type))));
  Node value = binary(Operator::Coalesce, std::move(element), literal(context, type));
  out.push_back(observed(context, std::move(value), type));
}

}  // namespace

// The same names, now in one order and now in another.
bool shuffled_record(Context& context, Nodes& out) {
  const Type type = context.program.map_element;
  std::vector<std::string> names = {"left", "right", "x"};
  const auto record = [&] {
    context.random.shuffle(names);
    Nodes fields;
    for (const std::string& name : names) fields.push_back(pair(string(name), context.leaf(type)));
    return array(std::move(fields));
  };
  context.charge(10);
  const Node holder = variable(context.fresh_name("record"));
  Node value = record();
  if (context.random.percent(70)) {
    Node test = sometimes(context);
    value = conditional(std::move(test), record(), std::move(value));
  }
  out.push_back(statement(assign(holder, std::move(value))));
  if (context.random.percent(40))
    add_removal(context, out, index(holder, string(context.random.pick(names))), type);
  add_use(context, out, index(holder, string(context.random.pick(names))), type);
  return true;
}

// Consecutive keys that do not start at 0.
bool numbered_table(Context& context, Nodes& out) {
  const Type type = context.program.map_element;
  Node start = integer(context.random.one_of({1, 1, 2, -2}));
  if (context.random.percent(30)) start = context.expression(Type::Index);
  Nodes entries = nodes(pair(std::move(start), context.leaf(type)));
  for (int count = context.random.between(1, 3); count > 0; --count)
    entries.push_back(context.leaf(type));
  context.charge(10);
  const Node holder = variable(context.fresh_name("table"));
  out.push_back(statement(assign(holder, array(std::move(entries)))));
  if (context.random.percent(60))
    add_removal(context, out, index(holder, literal(context, Type::Index)), type);
  add_use(context, out, index(holder, context.expression(Type::Index)), type);
  return true;
}

bool push_and_pop(Context& context, Nodes& out) {
  const auto stack = find_variable(context, Type::Row, Use::Reference);
  if (!stack) return false;
  const Type type = context.program.row_element;
  context.charge(6);
  out.push_back(statement(call("array_push", nodes(stack->node, context.leaf(type)))));
  if (context.random.percent(30))
    out.push_back(observed(context, call("count", nodes(stack->node)), Type::Tiny));
  out.push_back(observed(context, call("array_pop", nodes(stack->node)), type));
  return true;
}

}  // namespace offtrace::fuzz
