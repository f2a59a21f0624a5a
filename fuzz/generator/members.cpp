#include "fuzz/generator/members.h"

#include <array>

namespace offtrace::fuzz {
namespace {

// Methods that read, write, test and remove an element of the array $this->slots.
Nodes slot_accessors(const std::array<const char*, 4>& names, Nodes pairs) {
  const Node slot = index(this_property("slots"), variable("name"));
  const Nodes by_name = nodes(parameter("name"));
  return nodes(
      method(names[0], by_name, nodes(return_value(binary(Operator::Coalesce, slot, null())))),
      method(names[1], nodes(parameter("name"), parameter("value")),
             nodes(statement(assign(slot, variable("value"))))),
      method(names[2], by_name, nodes(return_value(node(Kind::Isset, nodes(slot))))),
      method(names[3], by_name, nodes(node(Kind::Unset, nodes(slot)))),
      property_declaration(Flag::Private, none(), "slots", array(std::move(pairs))));
}

}  // namespace

Node method(std::string method_name, Nodes parameters, Nodes body) {
  Node made = function(std::move(method_name), std::move(parameters), none(), std::move(body));
  made.kind = Kind::Method;
  return with(Flag::Public, std::move(made));
}

Node this_property(std::string member) {
  return property(variable("this"), std::move(member));
}

Node class_like(std::string class_name, Node parent, Nodes interfaces, Nodes members) {
  return named(Kind::ClassLike, std::move(class_name),
               nodes(std::move(parent), list(std::move(interfaces)), list(std::move(members))));
}

Node property_declaration(Flag visibility, Node type, std::string member, Node initial) {
  Node declarators = list(nodes(declarator(std::move(member), std::move(initial))));
  return with(visibility,
              node(Kind::Properties, nodes(std::move(type), std::move(declarators), none())));
}

void add_magic_accessors(Nodes& members, Nodes pairs) {
  for (Node& member : slot_accessors({"__get", "__set", "__isset", "__unset"}, std::move(pairs))) {
    members.push_back(std::move(member));
  }
}

Node forwarding_call(const std::string& prefix) {
  Node forwarded =
      method_call(variable("this"), "", nodes(node(Kind::Spread, nodes(variable("arguments")))));
  forwarded[1] = binary(Operator::Concat, string(prefix), variable("name"));
  return method("__call", nodes(parameter("name"), parameter("arguments")),
                nodes(return_value(std::move(forwarded))));
}

Node box_class() {
  Nodes members = slot_accessors({"offsetGet", "offsetSet", "offsetExists", "offsetUnset"}, {});
  std::size_t member = 0;
  for (const char* result : {"mixed", "void", "bool", "void"}) members[member++][1] = name(result);
  return class_like("Box", none(), nodes(name("ArrayAccess")), std::move(members));
}

}  // namespace offtrace::fuzz
