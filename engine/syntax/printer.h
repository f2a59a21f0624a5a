// Turns a syntax tree back into PHP source, in conventional style.
#pragma once

#include <string>
#include <string_view>

#include "engine/syntax/ast.h"

namespace offtrace::syntax {

// Prints a whole File, or a statement or expression on its own. A File's text is the comment on
// its first line (`offtrace: hot_loop=2`), which carries the engine's settings.
std::string print(const Node& node);

// The same program in conventional style, with its comments. Throws SyntaxError.
std::string format(std::string_view source);

}  // namespace offtrace::syntax
