// Building, taking apart and reshaping arrays. Single elements are places, in places.cpp.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

Node reshaped_map(Context& context, const Node& map) {
  if (context.uses(Feature::Builtins, 30)) return statement(call("array_pop", nodes(map)));
  if (context.random.percent(35)) {
    return node(Kind::Unset, nodes(index(map, map_key(context))));
  }
  Node appended = assign(index(map), context.expression(context.program.map_element));
  Node has_room = binary(Operator::Less, call("count", nodes(map)), integer(8));
  // Emptied when it is full, it goes on growing for as long as the loop runs.
  Node otherwise =
      context.random.percent(60) ? block(nodes(statement(assign(map, array())))) : none();
  return if_then(std::move(has_room), nodes(statement(std::move(appended))), std::move(otherwise));
}

}  // namespace

Node array_of_expressions(Context& context, Type type) {
  const Type element = context.element_of(type);
  context.charge(4);
  if (type != Type::Map) return array(context.expressions(element, 4));
  Nodes elements;
  for (int count = context.random.between(0, 3); count > 0; --count) {
    Node key = context.random.percent(50) ? map_key(context) : none();
    Node value = context.expression(element);
    elements.push_back(key.present() ? pair(std::move(key), std::move(value)) : std::move(value));
  }
  if (fitting(element).has(context.program.row_element) && context.uses(Feature::Variadics, 40)) {
    elements.push_back(node(Kind::Spread, nodes(context.leaf(Type::Row))));
  }
  return array(std::move(elements));
}

// One site that sees several types, classes or callees in turn.
Node table_lookup(Context& context, Type type) {
  Nodes entries;
  for (int entry = 0; entry < 4; ++entry) entries.push_back(literal(context, type));
  return index(array(std::move(entries)), context.expression(Type::Index));
}

Node array_size(Context& context, Type /*type*/) {
  const auto place = find_place(context, kArrays, Use::Read);
  return place ? call("count", nodes(read(context, *place))) : none();
}

// Reads what may not be there, and gets a warning and null.
Node careless_read(Context& context, Type /*type*/) {
  auto place = find_place(context, fitting(Type::Loose) | Type::Row, Use::Read);
  if (!place || place->checked) return none();
  if (place->type != Type::Row) return place->optional ? std::move(place->node) : none();
  if (place->optional || !fitting(Type::Loose).has(context.program.row_element)) return none();
  return index(std::move(place->node),
               context.expression(context.random.one_of({Type::Tiny, Type::Loose})));
}

// A packed array grows, gets a hole or becomes a hash table.
bool reshaping(Context& context, Nodes& out) {
  const auto target = find_place(context, Type::Row | Type::Map, Use::Reference);
  if (!target) return false;
  context.charge(5);
  if (target->type == Type::Map) {
    out.push_back(reshaped_map(context, target->node));
    return true;
  }
  Node element = index(target->node, integer(context.random.one_of({4, 4, 6, 100, -1})));
  if (context.random.percent(25)) {
    out.push_back(node(Kind::Unset, nodes(std::move(element))));
  } else {
    out.push_back(statement(assign(std::move(element), context.leaf(context.program.row_element))));
  }
  return true;
}

bool destructuring(Context& context, Nodes& out) {
  const Type element = context.program.row_element;
  Node source = context.expression(Type::Row);
  const bool keyed = context.random.percent(30);
  Nodes targets;
  std::vector<Place> fresh;
  for (int count = context.random.between(1, 4); count > 0; --count) {
    if (!keyed && count > 1 && context.random.percent(20)) {
      targets.push_back(none());
      continue;
    }
    auto target =
        context.random.percent(70) ? find_place(context, element, Use::Write) : std::nullopt;
    if (!target) target = fresh.emplace_back(Place{variable(context.fresh_name(element)), element});
    targets.push_back(keyed ? pair(literal(context, Type::Index), target->node) : target->node);
  }
  context.charge(2.0 * static_cast<double>(targets.size()));
  out.push_back(statement(assign(array(std::move(targets)), std::move(source))));
  context.scope.variables.insert(context.scope.variables.end(), fresh.begin(), fresh.end());
  return true;
}

}  // namespace offtrace::fuzz
