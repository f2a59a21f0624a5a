// References. Only places of the very same type are bound together, so either can be written.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {

namespace {

// `$alias = &place`, or the same by way of a function or of destructuring.
Node binding(Context& context, const Node& alias, Node place) {
  if (context.uses(Feature::Functions, 30))
    return assign_reference(alias, call("same", nodes(std::move(place))));
  const bool is_element = place.is(Kind::Index) && place[0].text != "GLOBALS";
  if (is_element && context.uses(Feature::Destructuring, 60)) {
    return assign(array(nodes(pair(std::move(place[1]), by_reference(alias)))),
                  std::move(place[0]));
  }
  return assign_reference(alias, std::move(place));
}

}  // namespace

bool alias(Context& context, Nodes& out) {
  auto source = find_place(context, kData, Use::Reference);
  if (!source) return false;
  const Place bound = {.node = variable(context.fresh_name(source->type)),
                       .type = source->type,
                       .checked = source->checked};
  context.charge(3);
  out.push_back(statement(binding(context, bound.node, std::move(source->node))));
  if (context.random.percent(70)) out.push_back(changed(context, bound));
  if (context.random.percent(25)) {
    // Leaves behind a reference that nothing else shares.
    out.push_back(node(Kind::Unset, nodes(bound.node)));
  } else {
    context.scope.variables.push_back(bound);
    // It may be bound to something else further on.
    context.scope.variables.back().checked = false;
  }
  return true;
}

bool rebinding(Context& context, Nodes& out) {
  auto target = find_place(context, kData, Use::Reference);
  if (!target) return false;
  auto source = find_place(context, target->type, Use::Reference);
  if (!source || source->node == target->node) return false;
  context.charge(3);
  out.push_back(statement(assign_reference(std::move(target->node), std::move(source->node))));
  return true;
}

// The body only updates the element: replacing the array would start the loop again.
bool foreach_by_reference(Context& context, Nodes& out) {
  auto row = find_place(context, Type::Row, Use::Reference);
  if (!row) return false;
  const Type type = context.program.row_element;
  const Place element = {variable(context.fresh_name(type)), type};
  const Nested nested(context, 5);
  const Override purity(context.scope.purity, Purity::NoEffects);
  context.scope.variables.push_back(element);
  Nodes body = nodes(changed(context, element));
  observation(context, body);
  out.push_back(node(Kind::Foreach, nodes(std::move(row->node), none(), by_reference(element.node),
                                          block(std::move(body)))));
  if (context.random.percent(60)) out.push_back(node(Kind::Unset, nodes(element.node)));
  return true;
}

}  // namespace offtrace::fuzz
