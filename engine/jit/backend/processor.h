// All that a back end gives to the rest of the JIT, and the choice among them. Every one is always
// compiled, so that each build checks them all.
#pragma once

#include <asmjit/core.h>

#include <cstdint>

#include "engine/jit/backend/code_arena.h"
#include "engine/jit/compiled_trace.h"

namespace offtrace::jit {

// The few routines that all traces share.
struct Thunks {
  const void* enter;             // from C++: (state, frame, code), giving an ExitId
  const void* exit;              // saves the registers, and gives the ExitId
  const void* leave_for_anchor;  // the same for an anchor that has no trace
  const void* call_quietly;      // calls a function, and keeps every value in its register
};

// One trace to lower. Where its code will be is known, so nothing needs relocating.
struct LoweringJob {
  Compilation& compilation;
  CompiledTrace& trace;
  asmjit::CodeHolder& code;
  const Thunks& thunks;
};

struct Processor {
  asmjit::Arch architecture;
  const RegisterFile& registers;
  Thunks (*emit_thunks)(asmjit::CodeHolder& code);
  // Throws Abort.
  void (*lower)(const LoweringJob& job);
  // Leads one of a trace's `jumps` to a side trace, or its link to another root trace.
  void (*redirect)(CodeArena& arena, const std::uint8_t* end_of_jump, const std::uint8_t* target);
};

namespace x64 {
const Processor& processor();
}
namespace arm64 {
const Processor& processor();
}

inline const Processor& this_processor() {
#if defined(__x86_64__)
  return x64::processor();
#elif defined(__aarch64__)
  return arm64::processor();
#else
#error "offtrace has no back end for this processor"
#endif
}

// Where the assembler's next instruction will be.
inline const std::uint8_t* next_address(const asmjit::BaseAssembler& as) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): asmjit keeps the address as a number
  return reinterpret_cast<const std::uint8_t*>(as.code()->baseAddress()) + as.offset();
}

}  // namespace offtrace::jit
