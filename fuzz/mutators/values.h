// Literals to put in the place of others.
#pragma once

#include "engine/syntax/ast.h"
#include "support/random.h"

namespace offtrace::fuzz {

// A number, a string, true, false or null.
bool is_literal(const syntax::Node& node);

// A neighbour or a boundary value, of the same type.
syntax::Node nearby_literal(const syntax::Node& literal, support::Random& random);

// A value of another type, which arithmetic still accepts. For an int, often the same number.
syntax::Node retyped_literal(const syntax::Node& literal, support::Random& random);

}  // namespace offtrace::fuzz
