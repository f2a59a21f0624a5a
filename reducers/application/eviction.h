// Keeps single functions from the optimizer and both JITs, for which PHP has no setting.
//
// Opcache never sees what eval() compiles. So a function is declared by eval(), and a method by a
// trait that is.
#pragma once

#include <span>

#include "reducers/source.h"

namespace offtrace::reducers {

void evict(std::span<const Routine* const> routines, Rewrite& rewrite);

// A trait changes how its class is compiled. This leaves the class alone, but has the body compiled
// at each call, and does not suit a generator.
void evict_body(const Routine& routine, Rewrite& rewrite);

// An eval() changes how the code round it is compiled too. `is_control` has only that effect.
void evict_closure(const Site& closure, bool is_control, Rewrite& rewrite);

}  // namespace offtrace::reducers
