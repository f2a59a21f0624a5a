// Which slots may still be read, at each instruction of a function.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

class Liveness {
 public:
  explicit Liveness(const Function& function);

  // Before the instruction at `offset` runs. The header, the parameters (which stack traces show)
  // and the script's globals are always live.
  bool is_live(Offset offset, Slot slot) const {
    return (rows_[offset * words_ + slot / 64] >> slot % 64 & 1) != 0;
  }

 private:
  std::size_t words_;
  std::vector<std::uint64_t> rows_;
};

}  // namespace offtrace::bytecode
