// PHP's sorting algorithm.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace offtrace::runtime::library {

// Whether the item at the first index belongs after the one at the second.
using ComesAfter = std::function<bool(std::uint32_t, std::uint32_t)>;

// The indexes below `count`, sorted. It asks the questions that PHP asks, in the same order: a
// callback can see them, and they decide the result when the answers contradict each other, as
// they do among values of mixed types. No answers can take it out of bounds.
std::vector<std::uint32_t> sort_order(std::uint32_t count, const ComesAfter& comes_after);

}  // namespace offtrace::runtime::library
