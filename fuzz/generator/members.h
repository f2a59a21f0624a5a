// Classes and members that come out the same in every program.
#pragma once

#include <string>

#include "fuzz/generator/context.h"

namespace offtrace::fuzz {

Node method(std::string method_name, Nodes parameters, Nodes body);
Node this_property(std::string member);
Node class_like(std::string class_name, Node parent, Nodes interfaces, Nodes members);
Node property_declaration(Flag visibility, Node type, std::string member, Node initial);

// __get and its kin, over an array of the given pairs.
void add_magic_accessors(Nodes& members, Nodes pairs);
// A __call that passes each call on to the method whose name is `prefix` and the name called.
Node forwarding_call(const std::string& prefix);
// The class Box, which implements ArrayAccess over an array.
Node box_class();

}  // namespace offtrace::fuzz
