// The tracing JIT as the interpreter sees it: it counts what is hot, records and compiles that, and
// runs the traces.
#pragma once

#include <deque>

#include "engine/jit/lockstep/exit_log.h"
#include "engine/jit/trace_compiler.h"

namespace offtrace::jit {

struct Statistics {
  std::uint64_t root_traces = 0;
  std::uint64_t side_traces = 0;
  std::uint64_t aborted_traces = 0;
  std::uint64_t entries = 0;
  std::uint64_t exits = 0;
};

// Serves one run of one machine.
class Jit final : public interp::HotCodeHook {
 public:
  explicit Jit(Compilation& compilation)
      : compilation_(compilation),
        compiler_(compilation),
        guards_until_forced_exit_(compilation.settings.force_exit) {}

  runtime::Value on_hot(interp::Machine& machine, const bytecode::Instruction& header) override;
  const Statistics& statistics() const { return statistics_; }
  // Empty unless the checkers or `lockstep` are on. It points into this object.
  ExitLog take_exit_log() { return std::move(exit_log_); }

 private:
  // Where the program stands after a trace or a recording.
  struct Stand {
    Anchor* anchor = nullptr;  // if it is at one's start
    runtime::Value outcome;    // as on_hot() gives it
  };

  Stand first_stand(const bytecode::Instruction& header);
  void go_on_from(interp::Machine& machine, Stand& stand);
  Anchor& anchor_at(const bytecode::Instruction& marker);
  int threshold_of(const Anchor& anchor) const;
  Stand arrive_at(const bytecode::Instruction* marker);
  Stand run_trace(interp::Machine& machine, const Anchor& anchor);
  Stand take_exit(interp::Machine& machine, Exit& exit, const NativeState& state);
  bool may_record() const;
  Stand grow_root_trace(interp::Machine& machine, Anchor& anchor);
  Stand grow_side_trace(interp::Machine& machine, Exit& exit);
  // Gives null, having counted the abort, if the recording could not be compiled.
  const void* record_and_compile(interp::Machine& machine, const TraceStart& start, Stand& after);

  // review.cpp
  void schedule_review(const interp::Machine& machine, const Exit& exit) const;
  Stand review(interp::Machine& machine, const CompiledTrace& side_trace);
  Stand grow_second_loop(interp::Machine& machine, const CompiledTrace& side_trace);

  Compilation& compilation_;
  TraceCompiler compiler_;
  std::deque<Anchor> anchors_;
  Anchor native_code_;  // what a trace links to when it has returned there
  Statistics statistics_;
  std::int64_t guards_until_forced_exit_;
  bool is_recording_ = false;
  Failure failure_;  // from when a helper fails until its trace has left
  ExitLog exit_log_;
  Time handed_over_ = 0;  // when the innermost call of on_hot began
};

}  // namespace offtrace::jit
