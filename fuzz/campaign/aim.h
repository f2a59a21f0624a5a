// What --focus names: opcodes, and functions and lines of the target's compiler.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/target.h"

namespace offtrace::fuzz {

// `pattern` is a name, with a shell's wildcards if need be.
bool names_function(const std::string& pattern, const std::string& function);

// Whether it has the form FILE, FILE:LINE or FILE:FIRST-LAST, and not that of a function.
bool names_lines(std::string_view name);
// The blocks that hold those lines. `lines` is of every block.
harness::Blocks blocks_at(std::string_view name, std::span<const harness::SourceLine> lines);

struct Aim {
  harness::Blocks blocks;  // sorted
  std::vector<std::string> opcodes;

  // Throws support::Error for a name that the target does not have.
  static Aim at(std::span<const std::string> names, harness::Target& target);
};

}  // namespace offtrace::fuzz
