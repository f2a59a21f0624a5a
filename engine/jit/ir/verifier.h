// Checks that a trace is well formed.
#pragma once

#include <string_view>

#include "engine/jit/ir/ir.h"

namespace offtrace::jit {

// Throws runtime::Stop (CheckFailed), naming the instruction and the `pass` that came before.
void verify(const Trace& trace, std::string_view pass);

}  // namespace offtrace::jit
