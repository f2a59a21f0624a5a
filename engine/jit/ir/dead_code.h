// Removes what nothing needs: values without users, and stores that are overwritten unseen.
//
// A store is dead if another to the same cell follows before anything could read it. Any guard
// could, since the interpreter goes on from its exit. The rest is mark and sweep: the instructions
// with an effect are the roots, and each keeps its operands alive, and a guard its snapshot's
// values too.
#pragma once

#include "engine/jit/compilation.h"
#include "engine/jit/ir/ir.h"

namespace offtrace::jit {

// The instructions are only marked as dead, so every Ref stays good.
void remove_dead_code(Compilation& compilation, Trace& trace);

}  // namespace offtrace::jit
