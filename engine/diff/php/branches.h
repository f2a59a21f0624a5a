// Finds the conditional branches in x86-64 machine code.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace offtrace::diff::php {

// `jcc rel8` is 7x and one byte of distance. `jcc rel32` is 0F 8x and four.
inline constexpr std::size_t kShortBranchLength = 2;
inline constexpr std::size_t kNearBranchLength = 6;

struct BranchOffsets {
  std::size_t start;
  std::size_t next;
  std::size_t target;
};

// The branches of those two forms that lead nowhere outside `code`, in order. Throws
// support::Error in a build without Zydis.
std::vector<BranchOffsets> find_branches(std::string_view code);

}  // namespace offtrace::diff::php
