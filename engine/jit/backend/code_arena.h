// The memory that generated code lives in. A page is writable or executable, never both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace offtrace::jit {

class CodeArena {
 public:
  // Throws Abort if the system has no memory to give.
  CodeArena();
  ~CodeArena();
  CodeArena(const CodeArena&) = delete;
  CodeArena& operator=(const CodeArena&) = delete;

  // Where the next code will be. It is aligned for a loop.
  const std::uint8_t* next() const { return memory_ + used_; }
  // Throws Abort if the arena is full.
  const std::uint8_t* append(std::span<const std::uint8_t> code);
  void overwrite(const std::uint8_t* place, std::span<const std::uint8_t> bytes);
  // Nothing may run between a change and this call.
  void make_executable();

 private:
  std::uint8_t* memory_;
  std::size_t used_ = 0;
  std::size_t executable_ = 0;  // whole pages; those after them are writable
};

}  // namespace offtrace::jit
