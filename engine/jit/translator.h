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
  const Exit* path = nullptr;    // of a second loop: the exit whose way it has to go
};

// Whether the side trace of `exit`, which ends at `link`, should count its runs. See review.cpp.
bool is_worth_reviewing(const Compilation& compilation, const Exit& exit, const Anchor& link);

// `link` is the anchor that the recording ended at, if it did. Throws Abort.
Trace translate(Compilation& compilation, const interp::Machine& machine, const TraceStart& start,
                const Recording& recording, const Anchor* link);

}  // namespace offtrace::jit
