// Code that looks at its own frame and names, which a JIT must then keep in memory.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {

Node own_state(Context& context, Type type) {
  if (context.scope.purity == Purity::Constant) return none();
  context.charge(4);
  const bool in_function = context.scope.result.has_value();
  if (type == Type::Tiny) {
    if (!in_function) return none();
    return context.random.percent(50) ? call("func_num_args")
                                      : call("count", nodes(call("func_get_args")));
  }
  if (type == Type::Bool) {
    if (context.scope.in_class && context.random.percent(50))
      return node(Kind::Isset, nodes(variable("this")));
    return call("defined", nodes(string(context.random.one_of({"PHP_EOL", "UNDEFINED"}))));
  }
  if (context.scope.in_class && context.random.percent(60)) {
    return context.random.percent(50) ? class_constant("static", "class")
                                      : call("get_called_class");
  }
  return context.program.classes.empty() ? none()
                                         : call("get_class", nodes(context.leaf(Type::Object)));
}

// A second way to a variable, by its name.
bool indirect_variable(Context& context, Nodes& out) {
  std::optional<Place> place;
  if (!context.program.globals.empty() && context.random.percent(60)) {
    place = context.random.pick(context.program.globals);
    place->node = index(variable("GLOBALS"), string(place->node.text));
  } else {
    place = find_variable(context, kData, Use::Write);
    if (!place || !place->node.is(Kind::Variable)) return false;
    Node holder = variable(context.fresh_name("name"));
    out.push_back(statement(assign(holder, string(place->node.text))));
    place->node = node(Kind::VariableVariable, nodes(std::move(holder)));
  }
  out.push_back(changed(context, *place));
  context.scope.variables.push_back(std::move(*place));
  return true;
}

}  // namespace offtrace::fuzz
