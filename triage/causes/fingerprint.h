// The small patterns of code in a program, without its names. A hit that has the patterns of a
// reduced program may well have its bug.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace offtrace::triage {

// Hashes, sorted and without repeats. Empty for a program that does not parse.
using Fingerprint = std::vector<std::uint32_t>;

// The patterns are each construct, alone and with its operands two levels down, each operand that
// an expression repeats, and each pair of successive uses of a variable.
Fingerprint fingerprint_of(std::string_view source);

}  // namespace offtrace::triage
