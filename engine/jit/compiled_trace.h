// A trace that has been compiled, with what its exits need to know about it.
#pragma once

#include <memory>
#include <vector>

#include "engine/jit/allocator/allocation.h"
#include "engine/jit/exits.h"

namespace offtrace::jit {

// What generated code gives back when it leaves by a guard.
struct ExitId {
  std::uint16_t guard;
  std::uint16_t trace;  // 0 if it left for an anchor that has no trace yet
};

struct CompiledTrace {
  // A machine instruction that leaves by a guard, and that a side trace can take over.
  struct Jump {
    Ref guard;
    const std::uint8_t* end;
  };

  std::uint16_t number = 0;  // from 1
  const Exit* parent = nullptr;
  Anchor* root = nullptr;  // where the first of its ancestors starts
  Trace ir;
  Allocation allocation;
  const void* code = nullptr;
  std::vector<Jump> jumps;
  // The anchor that it ends at, if any, and the end of the jump that goes there.
  const Anchor* link = nullptr;
  const std::uint8_t* link_end = nullptr;
  std::vector<std::unique_ptr<Exit>> exits;  // by guard; most are never taken, and stay null
};

}  // namespace offtrace::jit
