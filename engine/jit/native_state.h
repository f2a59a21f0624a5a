// The memory that generated code shares with C++ while it runs.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <optional>

#include "engine/interp/machine.h"

namespace offtrace::jit {

inline constexpr std::size_t kRegistersPerClass = 32;
inline constexpr std::size_t kMaxSpillSlots = 256;

// A place where root traces start: a loop header, the entry of a function, or a return.
struct Anchor {
  const bytecode::Instruction* marker =
      nullptr;                 // the LoopHeader, Enter or Return; null for native code
  const void* code = nullptr;  // of its trace, once it has one
  int attempts = 0;

  // A header's step has been taken by the time its trace starts.
  const bytecode::Instruction* start() const {
    return marker->opcode == bytecode::Opcode::Return ? marker : marker + 1;
  }
};

// What a helper caught, since C++ exceptions cannot pass through generated code.
struct Failure {
  runtime::Value thrown;
  std::exception_ptr stop;
  std::optional<interp::Cursor> cursor;  // if the interpreter was running, perhaps in a builtin
};

// One of these lasts from the interpreter's call of a trace until its exit, through any number of
// linked and side traces. It is not initialized, being large and entered often.
struct NativeState {
  std::int64_t steps_left;
  const runtime::Value* stack_limit;
  std::int64_t guards_until_forced_exit;
  interp::Machine* machine;
  Failure* failure;

  // Set on the way out.
  runtime::Value* frame;
  Anchor* link;
  // Also where registers wait during a call.
  std::array<std::uint64_t, kRegistersPerClass> general;
  std::array<std::uint64_t, kRegistersPerClass> floats;
  std::array<std::uint64_t, kMaxSpillSlots> spills;
};

}  // namespace offtrace::jit
