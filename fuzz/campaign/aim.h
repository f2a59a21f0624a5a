// What --focus names: opcodes, and functions of the target's compiler.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/model/target.h"

namespace offtrace::fuzz {

// `pattern` is a name, with a shell's wildcards if need be.
bool names_function(const std::string& pattern, const std::string& function);

class Aim {
 public:
  // Throws support::Error for a name that the target does not have.
  Aim(std::span<const std::string> names, harness::Target& target);

  bool is_set() const { return !blocks_.empty() || !opcodes_.empty(); }
  bool has(harness::Block block) const { return block < blocks_.size() && blocks_[block]; }
  bool has_opcode_of(const harness::Observed& observed) const;

 private:
  bool add_functions(const std::string& pattern, std::span<const harness::Piece> pieces);

  std::vector<bool> blocks_;
  std::set<std::string> opcodes_;
};

}  // namespace offtrace::fuzz
