// Usage: measure_short_programs FIRST_SEED COUNT
//
// Compares the JIT with the interpreter on programs of the libFuzzer targets' size, in one process
// and with the checkers on for one in four. Prints the counts of mismatches, of programs that the
// interpreter did not finish, and of those that entered a trace.
#include <fmt/core.h>

#include <cstdlib>

#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/libfuzzer/in_process.h"
#include "harness/builtin/execute.h"

int main(int argc, char** argv) {
  using namespace offtrace;
  using harness::Outcome;
  if (argc != 3) return 2;
  const std::uint64_t first = std::strtoull(argv[1], nullptr, 10);
  const std::uint64_t count = std::strtoull(argv[2], nullptr, 10);
  const fuzz::Profile profile = fuzz::profile_for(harness::Mode::Tracing);
  std::uint64_t mismatches = 0;
  std::uint64_t unfinished = 0;
  std::uint64_t entered = 0;
  harness::builtin::Engine engine;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const std::string source = syntax::print(fuzz::generate(seed, profile).tree);
    harness::builtin::EngineRequest request = {
        .source = source, .mode = harness::Mode::Interpreter, .max_depth = 500};
    const Outcome reference = engine.execute(request);
    if (reference.end != harness::End::Finished) {
      ++unfinished;
      continue;
    }
    request.mode = harness::Mode::Tracing;
    request.checkers = seed % 4 == 0;  // they double the time
    const Outcome result = engine.execute(request);
    entered += result.jit.trace_entries > 0 ? 1 : 0;
    if (result.end == reference.end && result.exit_code == reference.exit_code &&
        result.output == reference.output)
      continue;
    ++mismatches;
    fmt::print(stderr, "seed {}: {}\n{}\n", seed, result.message, source);
  }
  fmt::print("{} {} {}\n", mismatches, unfinished, entered);
}
