// One program on the built-in engine, in the interpreter and in another mode.
#pragma once

#include <optional>

#include "harness/builtin/execute.h"
#include "harness/model/verdict.h"

namespace offtrace::fuzz {

struct Comparison {
  harness::Outcome reference;
  harness::Outcome result;  // the reference again, if that did not finish
  std::optional<harness::Kind> difference;
};

// With the checkers on, and limits that suit a fuzzer's input.
Comparison compare_with_interpreter(harness::builtin::EngineRequest request);

}  // namespace offtrace::fuzz
