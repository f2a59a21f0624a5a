#include "fuzz/campaign/aim.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "support/error.h"

namespace offtrace::fuzz {

bool names_function(const std::string& pattern, const std::string& function) {
  return fnmatch(pattern.c_str(), function.c_str(), 0) == 0;
}

Aim::Aim(std::span<const std::string> names, harness::Target& target) {
  const harness::Instrumentation* code = names.empty() ? nullptr : target.instrumentation();
  for (const std::string& name : names) {
    if (code == nullptr) {
      throw support::Error(
          fmt::format("--focus needs a real PHP with a fork server, and cannot see into {}",
                      target.info().name));
    }
    const std::string opcode = name.substr(name.starts_with("ZEND_") ? 5 : 0);
    if (code->has_opcode(opcode)) {
      opcodes_.insert(opcode);
    } else if (!add_functions(name, code->pieces())) {
      throw support::Error(fmt::format(
          "--focus: {} is no opcode of {}, nor a function of its optimizer or JIT. For one that "
          "was inlined, name its caller; a stripped binary needs its debug symbols",
          name, target.info().name));
    }
  }
}

bool Aim::add_functions(const std::string& pattern, std::span<const harness::Piece> pieces) {
  bool has_any = false;
  std::size_t first = 0;
  for (const harness::Piece& piece : pieces) {
    if (names_function(pattern, piece.function)) {
      has_any = true;
      blocks_.resize(std::max(blocks_.size(), first + piece.blocks));
      std::fill_n(blocks_.begin() + static_cast<std::ptrdiff_t>(first), piece.blocks, true);
    }
    first += piece.blocks;
  }
  return has_any;
}

bool Aim::has_opcode_of(const harness::Observed& observed) const {
  return std::ranges::any_of(
      opcodes_, [&](const std::string& opcode) { return observed.opcodes.contains(opcode); });
}

}  // namespace offtrace::fuzz
