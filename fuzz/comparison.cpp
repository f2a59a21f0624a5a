#include "fuzz/comparison.h"

#include <utility>

#include "harness/outcome.h"

namespace offtrace::fuzz {
namespace {

using harness::builtin::EngineResult;
using Ended = EngineResult::End;

constexpr std::uint64_t kMostSteps = 5'000;

std::optional<harness::Kind> difference(const EngineResult& reference, const EngineResult& result) {
  if (result.end == Ended::CheckFailed) return harness::Kind::Check;
  // Modes differ a little in the memory and stack that they use.
  if (result.end == Ended::MemoryLimit || result.end == Ended::DepthLimit) return std::nullopt;
  if (result.end == Ended::StepLimit || result.end == Ended::OutputLimit)
    return harness::Kind::Hang;
  if (result.end != reference.end || result.exit_code != reference.exit_code)
    return harness::Kind::Output;
  if (result.output == reference.output) return std::nullopt;
  const bool only_warnings =
      harness::without_diagnostics(result.output) == harness::without_diagnostics(reference.output);
  return only_warnings ? harness::Kind::Diagnostic : harness::Kind::Output;
}

}  // namespace

Comparison compare_with_interpreter(harness::builtin::EngineRequest request) {
  const harness::Mode mode = std::exchange(request.mode, harness::Mode::Interpreter);
  request.checkers = true;
  request.max_steps = kMostSteps;
  request.max_memory = 16U << 20;
  request.max_depth = 500;
  harness::builtin::Engine engine;
  Comparison compared = {.reference = engine.execute(request)};
  if (compared.reference.end != Ended::Finished) {
    compared.result = compared.reference;
    if (compared.reference.end == Ended::CheckFailed) compared.difference = harness::Kind::Check;
    return compared;
  }
  request.mode = mode;
  request.max_steps = 4 * compared.reference.steps + kMostSteps;
  compared.result = engine.execute(request);
  compared.difference = difference(compared.reference, compared.result);
  return compared;
}

}  // namespace offtrace::fuzz
