// One program on the built-in engine, in the interpreter and in another mode.
#pragma once

#include <optional>

#include "harness/builtin/execute.h"
#include "harness/verdict.h"

namespace offtrace::fuzz {

struct Comparison {
  harness::builtin::EngineResult reference;
  harness::builtin::EngineResult result;  // the reference again, if that did not finish
  std::optional<harness::Kind> difference;
};

// With the checkers on, and limits that suit a fuzzer's input.
Comparison compare_with_interpreter(harness::builtin::EngineRequest request);

}  // namespace offtrace::fuzz
