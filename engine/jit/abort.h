// How any stage of the JIT gives up on a trace.
#pragma once

#include <string_view>

namespace offtrace::jit {

// Thrown when a recording cannot be compiled as it is. It never affects what the program does.
struct Abort {
  std::string_view reason;
};

}  // namespace offtrace::jit
