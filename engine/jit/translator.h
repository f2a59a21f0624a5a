// Turns a recording into IR.
#pragma once

#include "engine/jit/compilation.h"
#include "engine/jit/exits.h"
#include "engine/jit/recorder.h"

namespace offtrace::jit {

struct TraceStart {
  std::vector<InlinedFrame> frames;
  const Exit* parent = nullptr;  // of a side trace
  Anchor* anchor = nullptr;      // of a root trace
};

// `link` is the anchor that the recording ended at, if it did. Throws Abort.
Trace translate(Compilation& compilation, const interp::Machine& machine, const TraceStart& start,
                const Recording& recording, const Anchor* link);

}  // namespace offtrace::jit
