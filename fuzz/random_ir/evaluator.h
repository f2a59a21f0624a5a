// Runs IR directly, as the reference for what the allocator and the back end make of it.
#pragma once

#include <span>

#include "engine/jit/ir/ir.h"

namespace offtrace::fuzz {

// Covers what random_trace makes: arithmetic, guards, slots of the frame, loops and one helper.
class IrEvaluator {
 public:
  IrEvaluator(std::span<runtime::Value> frame, std::int64_t steps) : frame_(frame), steps_(steps) {}

  // Gives the guard that left. A trace that is run next inherits from that guard's snapshot.
  jit::Ref run(const jit::Trace& trace);
  // Writes that snapshot into the frame.
  void restore();

 private:
  struct Restored {
    int slot;
    runtime::Value value;
  };

  bool step(const jit::Trace& trace, jit::Ref ref);
  void enter_phis(const jit::Trace& trace, jit::Ref jit::Ir::*operand);

  std::span<runtime::Value> frame_;
  std::int64_t steps_;
  std::vector<std::int64_t> values_;  // by Ref
  std::vector<Restored> snapshot_;
};

}  // namespace offtrace::fuzz
