// Reads what php prints about itself: fatal errors, and the JIT's log.
#pragma once

#include <string>
#include <string_view>

#include "harness/model/outcome.h"

namespace offtrace::harness::php {

// Values of opcache.jit_debug. A run logs which traces start, and which are compiled or aborted.
inline constexpr unsigned kLogCompiled = 0x1000 | 0x4000 | 0x10000;
// Feedback adds how they stop, each exit taken, and their bytecode with the observed types.
inline constexpr unsigned kLogFeedback = kLogCompiled | 0x2000 | 0x8000 | 0x40000;

// One line on why a run of a trivial script failed.
std::string describe_failure(const Outcome& outcome);

// The rest of the line that starts with these words, or nothing. PHP prints a message, logs it or
// does both, as php.ini says.
std::string_view line_with(const Outcome& outcome, std::string_view words);
std::string_view ini_syntax_error(const Outcome& outcome);
// As Outcome::fatal_errors, but only one that php showed or logged.
std::string fatal_errors_in(const Outcome& outcome);

// Recognises a syntax error, and a program that PHP stopped at one of its own limits.
void read_last_words(Outcome& outcome);

// Whether the run ended at once in a fatal error of the kind that the compiler raises.
bool may_not_have_compiled(const Outcome& outcome);

JitActivity read_trace_log(std::string_view errors);
// Standard error without the lines that kLogCompiled adds.
std::string without_trace_log(std::string_view errors);

}  // namespace offtrace::harness::php
