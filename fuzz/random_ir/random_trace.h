// Makes valid IR that no PHP program would: any operation on any values, with any snapshot.
#pragma once

#include "engine/jit/exits.h"
#include "fuzz/random_ir/choices.h"

namespace offtrace::fuzz {

// A random trace uses this many slots. The even ones start as ints, and the odd ones as floats.
inline constexpr int kRandomSlots = 32;

runtime::Value random_number(Choices& choices, runtime::Type type);

// `parent` is the exit that a side trace starts from. `text` is a string for a helper to be given,
// and `frame` stands in each snapshot.
jit::Trace random_trace(Choices& choices, const jit::Exit* parent, const runtime::Value& text,
                        const jit::InlinedFrame& frame);

}  // namespace offtrace::fuzz
