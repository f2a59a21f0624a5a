// How generated code uses the registers, and the few routines that all traces share.
//
// Traces have no native frame of their own: spill slots are in the NativeState. A jump is therefore
// all that it takes to go from one trace to another.
#pragma once

#include <asmjit/x86.h>

#include <cstddef>

#include "engine/jit/location.h"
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

// A spill slot, or where a register waits during a call and after an exit.
inline x86::Mem memory_of(Location location) {
  std::size_t first = offsetof(NativeState, spills);
  if (location.kind == Location::Kind::General) first = offsetof(NativeState, general);
  if (location.kind == Location::Kind::Float) first = offsetof(NativeState, floats);
  return in_state(first + location.index * sizeof(std::uint64_t));
}

void save_register(x86::Assembler& as, Location reg);
void restore_register(x86::Assembler& as, Location reg);

struct Thunks {
  const void* enter;             // from C++: (state, frame, code), giving an ExitId
  const void* exit;              // saves the registers, and gives the ExitId in eax
  const void* leave_for_anchor;  // the anchor is in rax
  const void* call_quietly;      // calls rax(ecx, rdx), and keeps every value in its register
};

// `start` is where the assembler's code will be.
Thunks emit_thunks(x86::Assembler& as, const std::uint8_t* start);

}  // namespace offtrace::jit::x64
