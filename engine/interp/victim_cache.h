// What an instruction had looked up for the classes that it met before the last one.
#pragma once

#include <array>

#include "engine/bytecode/instruction.h"

namespace offtrace::interp {

class VictimCache {
 public:
  // Keeps the instruction's own entry, and puts the one for `key` in its place if there is one.
  [[gnu::always_inline]] bool recall(const bytecode::Instruction& instruction, const void* key) {
    if (!instruction.is_cache_saved) [[unlikely]]
      entry_for(instruction, instruction.cache.key) = {&instruction, instruction.cache};
    const Entry& wanted = entry_for(instruction, key);
    instruction.is_cache_saved = wanted.instruction == &instruction && wanted.cache.key == key;
    if (!instruction.is_cache_saved) return false;
    instruction.cache = wanted.cache;
    return true;
  }

 private:
  static constexpr int kSizeLog2 = 8;

  struct Entry {
    const bytecode::Instruction* instruction = nullptr;
    bytecode::Instruction::Cache cache;
  };

  Entry& entry_for(const bytecode::Instruction& instruction, const void* key) {
    const auto both =
        reinterpret_cast<std::uintptr_t>(&instruction) + 31 * reinterpret_cast<std::uintptr_t>(key);
    return entries_[both * 0x9E3779B97F4A7C15U >> (64 - kSizeLog2)];
  }

  std::array<Entry, 1 << kSizeLog2> entries_;
};

}  // namespace offtrace::interp
