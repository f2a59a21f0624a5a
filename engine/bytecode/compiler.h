// Compiles a syntax tree to bytecode.
#pragma once

#include "engine/bytecode/program.h"
#include "engine/syntax/ast.h"

namespace offtrace::bytecode {

// Fills in `program`, whose path is already set. Throws runtime::Stop for one of PHP's
// compile-time errors, or for a construct that the engine lacks.
void compile(const syntax::Node& file, Program& program);

// Throws PHP's fatal error if the function's name is taken.
void check_new_function(const Program& program, const Function& function,
                        const runtime::NameMap<const Function*>& declared);

}  // namespace offtrace::bytecode
