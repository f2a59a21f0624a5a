#include "fuzz/libfuzzer/comparison.h"

#include <utility>

#include "harness/model/outcome.h"
#include "harness/oracle/oracle.h"

namespace offtrace::fuzz {
namespace {

using harness::End;

constexpr std::uint64_t kMostSteps = 5'000;

}  // namespace

Comparison compare_with_interpreter(harness::builtin::EngineRequest request) {
  const harness::Mode mode = std::exchange(request.mode, harness::Mode::Interpreter);
  request.checkers = true;
  request.max_steps = kMostSteps;
  request.max_memory = 16U << 20;
  request.max_depth = 500;
  harness::builtin::Engine engine;
  Comparison compared = {.reference = engine.execute(request)};
  if (compared.reference.end != End::Finished) {
    compared.result = compared.reference;
    if (compared.reference.end == End::CheckFailed) compared.difference = harness::Kind::Check;
    return compared;
  }
  request.mode = mode;
  request.max_steps = 4 * compared.reference.steps + kMostSteps;
  compared.result = engine.execute(request);
  // Modes differ a little in the memory and stack that they use.
  if (compared.result.end != End::MemoryLimit && compared.result.end != End::DepthLimit)
    compared.difference = difference(compared.reference, compared.result);
  return compared;
}

}  // namespace offtrace::fuzz
