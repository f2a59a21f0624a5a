// Frees a program from the user's place and settings, so that it can be kept anywhere.
#pragma once

#include <string>

#include "reducers/predicate.h"

namespace offtrace::reducers {

// Does nothing unless the very same text still shows the bug there. Returns whether it is free.
bool detach(Predicate& predicate, Reproducer& reproducer);

// Makes the settings of -d and php.ini the program's own, so that the passes can drop them.
void take_over_settings(Predicate& predicate, Reproducer& reproducer);

// The user's settings that every run of it gets, without those of php-src's test runner.
harness::Ini settings_given_to(const harness::TargetProfile& profile, harness::Subject subject);

// For a program that needs files near its place, and so has to name them in full. Returns a note
// for the user.
std::string anchor(Predicate& predicate, Reproducer& reproducer);

}  // namespace offtrace::reducers
