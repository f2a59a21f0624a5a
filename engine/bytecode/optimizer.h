// The bytecode optimizer: PHP's block pass in miniature.
//
// No pass may change what a program prints, its warnings, or its step count. So nothing that could
// warn is folded or moved, and a LoopHeader that can be reached is never removed.
#pragma once

#include "engine/bytecode/program.h"
#include "engine/runtime/fault_set.h"

namespace offtrace::bytecode {

// With `verify_passes`, runs the verifier after each pass that changed something.
void optimize(Program& program, runtime::FaultSet faults, bool verify_passes);

}  // namespace offtrace::bytecode
