// How generated code uses the registers of x86-64.
//
// Traces have no native frame of their own: spill slots are in the NativeState. A jump is therefore
// all that it takes to go from one trace to another.
#pragma once

#include <asmjit/x86.h>

#include <cstddef>

#include "engine/jit/backend/trace_lowering.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit::x64 {

namespace x86 = asmjit::x86;

inline constexpr x86::Gpq kFrame = x86::r15;
inline constexpr x86::Gpq kState = x86::r14;
// Besides rax, rcx and rdx, these hold nothing from one IR instruction to the next.
inline constexpr x86::Xmm kFloatScratch = x86::xmm15;
inline constexpr x86::Xmm kSecondFloatScratch = x86::xmm14;

inline x86::Mem in_state(std::size_t offset) {
  return x86::qword_ptr(kState, static_cast<std::int32_t>(offset));
}

inline x86::Mem memory_of(Location location) {
  return in_state(offset_of(location));
}

const RegisterFile& register_file();
void save_register(x86::Assembler& as, Location reg);
void restore_register(x86::Assembler& as, Location reg);

// `exit` takes the ExitId in eax, and `leave_for_anchor` the anchor in rax. `call_quietly` calls
// rax(ecx, rdx).
Thunks emit_thunks(asmjit::CodeHolder& code);

}  // namespace offtrace::jit::x64
