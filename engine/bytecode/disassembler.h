// Prints bytecode for people.
#pragma once

#include <string>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

// `$name` for a variable, `T7` for a temporary.
std::string slot_name(const Function& function, Slot slot);
std::string disassemble(const Program& program, const Function& function,
                        const Instruction& instruction);
std::string disassemble(const Program& program);

}  // namespace offtrace::bytecode
