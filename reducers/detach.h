// Frees a program from the place where the user's file lay, so that it can be kept anywhere.
#pragma once

#include <string>

#include "reducers/predicate.h"

namespace offtrace::reducers {

// Does nothing unless the very same text still shows the bug there. Returns whether it is free.
bool detach(Predicate& predicate, Reproducer& reproducer);

// For a program that needs files near its place, and so has to name them in full. Returns a note
// for the user.
std::string anchor(Predicate& predicate, Reproducer& reproducer);

}  // namespace offtrace::reducers
