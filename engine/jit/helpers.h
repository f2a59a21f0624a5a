// The C++ functions that generated code calls, for what is too long to emit inline.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/jit/ir/ir.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit {

// Each takes the NativeState and up to three operands. One that writes nothing is a Query; the
// others give 0 when they have failed, with the cause in the state. Name, reads, writes:
// clang-format off
#define OFFTRACE_HELPERS(X)                                                                        \
  X(execute, kNoMemory, kAllMemory)          /* (frame, instruction): 1, or 2 if it jumps */       \
  X(operate_purely, kNoMemory, kCounts)      /* the same, but 0 only means that it did nothing */  \
  X(call_purely, kNoMemory, kCounts)                                                               \
  X(call_with_lent, kNoMemory, kCounts)      /* (cell for the result, prepared call) */            \
  X(enter, kNoMemory, kCounts)               /* (frame, Call): packs up the surplus arguments */   \
  X(find_index, kShapes, kNoMemory)          /* (array, int): the element's address, or null */    \
  X(find_name, kShapes, kNoMemory)           /* (array, string) */                                 \
  X(add_index, kNoMemory, kGrowth)           /* the same, for a null element that it adds */       \
  X(add_name, kNoMemory, kGrowth)                                                                  \
  X(add_last, kNoMemory, kGrowth)            /* (packed array) */                                  \
  X(remove_index, kNoMemory, kGrowth)        /* (array, key) */                                    \
  X(remove_name, kNoMemory, kGrowth)                                                               \
  X(separate, kNoMemory, kReplacement)       /* (cell with an array): a copy, if it is shared */   \
  X(new_array, kNoMemory, kCounts)           /* (capacity): an empty array, owned */               \
  X(copy_array, kNoMemory, kCounts)          /* (array): owned */                                  \
  X(skip_gaps, kShapes, kNoMemory)           /* (array, position): that of the next entry */       \
  X(set_byte, kNoMemory, kShapes)            /* (string, index, byte) */                           \
  X(apply, kNoMemory, kNoMemory)             /* (float, the address of a C function) */            \
  X(power, kNoMemory, kNoMemory)             /* (float, float) */                                  \
  X(string_is_true, kShapes, kNoMemory)                                                            \
  X(strings_are_same, kShapes, kNoMemory)                                                          \
  X(order_strings, kShapes, kNoMemory)       /* as <=> */                                          \
  X(concatenate, kNoMemory, kCounts)         /* (left, right, TextOperands): a string, owned */    \
  X(append_text, kNoMemory, kReplacement)    /* (cell with a string, right, TextOperands) */       \
  X(substring, kNoMemory, kCounts)           /* (string, offset, length): a string, owned */       \
  X(spell, kNoMemory, kCounts)               /* (int): a string, owned */                          \
  X(string_to_int, kShapes, kNoMemory)                                                             \
  X(string_to_float, kShapes, kNoMemory)                                                           \
  X(instantiate, kNoMemory, kCounts)         /* (class that is ready): an object, owned */         \
  X(clone, kNoMemory, kCounts)               /* (object without __clone): owned */                 \
  X(make_closure, kNoMemory, kCounts)        /* (function, context, its type): owned */
// clang-format on

#define ROW(name, ...) name,
enum class Helper : std::uint8_t { OFFTRACE_HELPERS(ROW) };
#undef ROW

// Bits that describe the operands of concatenate and append_text. Any other is a borrowed string.
enum TextOperands : std::uint8_t {
  kLeftIsInt = 1,
  kLeftIsOwned = 2,
  kRightIsInt = 4,
  kResultWillGrow = 8
};

inline constexpr std::int64_t kExecuteJumped = 2;

struct HelperInfo {
  std::string_view name;
  const void* function;
  Memory reads;
  Memory writes;
};
const HelperInfo& info_of(Helper helper);

// In a build with ASan, generated code calls this before each of its own accesses to the heap.
void touch_memory(std::uint32_t size, const char* address);

}  // namespace offtrace::jit
