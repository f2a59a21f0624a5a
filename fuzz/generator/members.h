// Pieces of classes, and the declarations that come out the same in every program.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/generator/context.h"

namespace offtrace::fuzz {

Node method(std::string method_name, Nodes parameters, Nodes body);
Node this_property(std::string member);
Node class_like(std::string class_name, Node parent, Nodes interfaces, Nodes members);
Node property_declaration(Flag visibility, Node type, std::string member, Node initial);

// A function or class from the text in members.cpp, which says what each is for.
const Node& stock(std::string_view stock_name);
// Copies the members of one of those classes.
void add_stock_members(Nodes& members, std::string_view stock_name);

}  // namespace offtrace::fuzz
