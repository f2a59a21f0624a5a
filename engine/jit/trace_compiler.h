// Takes a recording through every stage to machine code, and keeps the traces of a run.
#pragma once

#include <deque>

#include "engine/jit/backend/backend.h"
#include "engine/jit/translator.h"

namespace offtrace::jit {

// Allocates registers for the trace's IR, checks the result, and emits it. Throws Abort.
void generate_code(Compilation& compilation, Backend& backend, CompiledTrace& trace,
                   std::span<const CompiledTrace* const> arrivals = {});

class TraceCompiler {
 public:
  explicit TraceCompiler(Compilation& compilation) : compilation_(compilation) {}

  // Gives the trace's code. A side trace takes over its parent's exit, and a root trace the links
  // to its anchor. Throws Abort.
  const void* compile(const interp::Machine& machine, const TraceStart& start,
                      const Recording& recording, const Anchor* link);
  // The trace's link will go to that anchor, once it has a trace.
  void relink(const CompiledTrace& trace, const Anchor& anchor) {
    traces_[trace.number - 1].link = &anchor;
  }
  std::size_t trace_count() const { return traces_.size(); }
  Exit& exit(ExitId id);
  // Made on first use, since many programs never get hot.
  Backend& backend();

 private:
  Compilation& compilation_;
  std::optional<Backend> backend_;
  std::deque<CompiledTrace> traces_;
};

}  // namespace offtrace::jit
