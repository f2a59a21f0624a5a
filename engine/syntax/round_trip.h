// The properties that the parser and printer must have on any input, for tests and fuzzing.
#pragma once

#include <string>
#include <string_view>

namespace offtrace::syntax {

// Returns the property that fails, or nothing. Source that does not parse has them all.
std::string check_round_trip(std::string_view source);

}  // namespace offtrace::syntax
