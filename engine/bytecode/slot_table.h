// A set of slots for each instruction of a function, as the data-flow analyses keep them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

// One bit for each slot.
using SlotBits = std::span<std::uint64_t>;

inline void add(SlotBits bits, Slot slot) {
  bits[slot / 64] |= std::uint64_t{1} << slot % 64;
}

inline void remove(SlotBits bits, Slot slot) {
  bits[slot / 64] &= ~(std::uint64_t{1} << slot % 64);
}

class SlotTable {
 public:
  SlotTable(const Function& function, bool full)
      : words_(function.slot_count / 64 + 1),
        rows_((function.code.size() + 1) * words_, full ? ~std::uint64_t{0} : 0) {}

  std::size_t words() const { return words_; }
  SlotBits operator[](Offset offset) { return {&rows_[offset * words_], words_}; }
  bool has(Offset offset, Slot slot) const {
    return (rows_[offset * words_ + slot / 64] >> slot % 64 & 1) != 0;
  }

 private:
  std::size_t words_;
  std::vector<std::uint64_t> rows_;
};

}  // namespace offtrace::bytecode
