// Recognises the parts of counted loops, which several passes spare or adjust.
#pragma once

#include "reducers/rewrite.h"

namespace offtrace::reducers {

// The integer that a loop's condition compares with, as in `$i < 100`, or null.
const Node* bound_of(const Node& loop);

// Whether it is a whole clause of a `for`, or the counter in one. Changing these makes a loop
// that nobody would write, and that seldom ends.
bool is_loop_skeleton(const Site& site);

// The outermost loop around the site within its own function, or null.
const Site* outermost_loop(const Site& site);

// Replaces a compound statement with one of its bodies. A loop leaves its first values behind.
void run_once(const Site& outer, const Node& body, Rewrite& rewrite);

}  // namespace offtrace::reducers
