// Removes what nothing needs: values without users, and stores that are overwritten unseen.
#pragma once

#include "engine/jit/compilation.h"
#include "engine/jit/ir/ir.h"

namespace offtrace::jit {

// The instructions are only marked as dead, so every Ref stays good.
void remove_dead_code(Compilation& compilation, Trace& trace);

}  // namespace offtrace::jit
