// The optimizer's passes. Each says whether it changed anything, and leaves a Nop where it removes
// an instruction.
#pragma once

#include "engine/bytecode/program.h"
#include "engine/runtime/fault_set.h"

namespace offtrace::bytecode {

struct PassInput {
  Program& program;
  Function& function;
  runtime::FaultSet faults;
};

bool propagate_values(const PassInput& input);
bool thread_jumps(const PassInput& input);
bool remove_dead_temporaries(const PassInput& input);
bool remove_unreachable_code(const PassInput& input);  // and the Nops

// What an operator gives for these constants, or Undefined if it would warn, throw or take long.
runtime::Value fold(Opcode opcode, const runtime::Value& left, const runtime::Value& right);

}  // namespace offtrace::bytecode
