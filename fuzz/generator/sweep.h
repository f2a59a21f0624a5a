// Goes through every expression of two or three operators, each in a small function of its own.
//
// Drawing leaves most of so small a space to chance, and a run's fixed costs are several times
// those of one such function. So they are counted off, and many share a run.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace offtrace::fuzz {

// How many expressions have this many operators, which is 2 or 3.
std::uint64_t count_expressions(int operators);

// The function with the expression of this number, and a call that prints a checksum of its results
// on boundary values. Neighbouring numbers are far apart in the space, and any `count_expressions`
// in a row cover it. The seed draws the constants, the kinds of operands and the code around them.
std::string swept_function(int operators, std::uint64_t number, std::uint64_t seed);

// A program that has any of those, with different numbers.
std::string batch_of(std::span<const std::string> functions);

}  // namespace offtrace::fuzz
