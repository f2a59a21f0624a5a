// A checker: the rules that the interpreter and the JIT rely on without testing.
#pragma once

#include <string_view>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

// Throws runtime::Stop (CheckFailed) that names the instruction, the rule and `pass`.
void verify(const Program& program, const Function& function, std::string_view pass);

}  // namespace offtrace::bytecode
