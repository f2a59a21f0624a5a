// How generated code uses the registers of AArch64.
//
// Traces have no native frame of their own: spill slots are in the NativeState. A branch is
// therefore all that it takes to go from one trace to another.
#pragma once

#include <asmjit/arm/a64assembler.h>

#include <cstddef>

#include "engine/jit/backend/trace_lowering.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit::arm64 {

namespace a64 = asmjit::a64;

inline constexpr a64::GpX kFrame = a64::x27;
inline constexpr a64::GpX kState = a64::x28;
// These hold nothing from one IR instruction to the next, and nor does the link register.
inline constexpr a64::GpX kScratch = a64::x0;
inline constexpr a64::GpX kBaseScratch = a64::x2;
inline constexpr a64::GpX kSecondScratch = a64::x3;
inline constexpr a64::GpX kCallee = a64::x16;
inline constexpr a64::GpX kWideOffset = a64::x17;
inline constexpr a64::VecD kFloatScratch = a64::d31;
inline constexpr a64::VecD kSecondFloatScratch = a64::d30;

// How far a conditional branch, or the load of a constant, reaches either way.
inline constexpr std::int64_t kShortReach = 1 << 20;

static_assert(sizeof(NativeState) < 1 << 15, "an instruction's own offset has to reach all of it");
inline a64::Mem in_state(std::size_t offset) {
  return a64::ptr(kState, static_cast<std::int32_t>(offset));
}

inline a64::Mem memory_of(Location location) {
  return a64::ptr(kState, offset_of(location));
}

const RegisterFile& register_file();
void save_register(a64::Assembler& as, Location reg);
void restore_register(a64::Assembler& as, Location reg);

// `exit` takes the ExitId in w0, and `leave_for_anchor` the anchor in x0. `call_quietly` calls
// x16(w0, x2).
Thunks emit_thunks(asmjit::CodeHolder& code);

}  // namespace offtrace::jit::arm64
