#include "fuzz/in_process.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "engine/runtime/faults.h"
#include "harness/builtin/execute.h"
#include "harness/outcome.h"
#include "harness/verdict.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

using harness::builtin::EngineResult;
using Ended = EngineResult::End;

constexpr std::uint64_t kMostSteps = 30'000;
constexpr std::size_t kOutputShown = 400;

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

// ClusterFuzz erases digits from a bucket's name, so the hash is spelled in letters.
std::string in_letters(std::uint64_t hash) {
  std::string letters;
  for (; letters.size() < 8; hash /= 26) letters += static_cast<char>('a' + hash % 26);
  return letters;
}

// What stays the same across the programs that one bug gets wrong: the first stage that goes wrong,
// and there a checker's complaint. Switching off single passes would say more, but also cures
// programs by chance, which scatters a bug over several buckets.
std::string cause_of(harness::builtin::EngineRequest request, const EngineResult& reference,
                     const EngineResult& result) {
  const bool has_wrong_exit = !result.first_wrong_exit.empty();
  if (result.end == Ended::CheckFailed && !has_wrong_exit)
    return harness::signature_of_check(result.message);
  const auto is_cured = [&] { return !difference(reference, harness::builtin::execute(request)); };
  request.mode = harness::Mode::Optimizer;
  if (!is_cured()) return "the optimizer";
  request.mode = harness::Mode::Tracing;
  request.settings = {{"fuel", "0"}};
  const std::string stage = is_cured() ? "the JIT's optimizations" : "the JIT";
  return has_wrong_exit ? stage + ": " + harness::signature_of_check(result.first_wrong_exit)
                        : stage;
}

std::string report(harness::Kind kind, const harness::builtin::EngineRequest& request,
                   const EngineResult& reference, const EngineResult& result) {
  const harness::Mode mode = request.mode;
  const std::string cause = cause_of(request, reference, result);
  // One wrong value may show as output, as a warning, as a wrong exit or as an endless loop.
  const std::string_view bucket =
      kind == harness::Kind::Check && result.first_wrong_exit.empty() ? "check" : "miscompile";
  const std::string_view expected = reference.output;
  const std::string_view actual = result.output;
  const std::size_t parting =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first -
      expected.begin();
  const std::size_t from = parting - std::min(parting, kOutputShown / 4);
  return bucket_line(bucket, cause) +
         support::printable(fmt::format("ERROR: offtrace: {} differs from the interpreter: {}\n"
                                        "bucket: {}\n"
                                        "interpreter, from byte {}:\n{}\n{}:\n{}\n",
                                        name_of(mode),
                                        result.message.empty() ? name_of(kind) : result.message,
                                        cause, from, expected.substr(from, kOutputShown),
                                        name_of(mode), actual.substr(from, kOutputShown)));
}

}  // namespace

std::string bucket_line(std::string_view kind, std::string_view cause) {
  return fmt::format("ASSERTION FAILED: {} FuzzerHash={}\n", kind,
                     in_letters(support::stable_hash(cause)));
}

runtime::FaultSet parse_faults(std::string_view names) {
  runtime::FaultSet faults;
  for (const std::string& name : support::split_command(support::replace_all(names, ",", " "))) {
    const std::optional<runtime::Fault> fault = runtime::find_fault(name);
    if (!fault)
      throw support::Error(
          fmt::format("there is no fault named '{}'; see `offtrace faults`", name));
    faults.add(*fault);
  }
  return faults;
}

Profile profile_for(harness::Mode mode) {
  Profile profile = Profile::for_engine();
  // The optimizer needs no warming up.
  if (mode == harness::Mode::Optimizer) profile.work /= 8;
  return profile;
}

runtime::FaultSet faults_from_environment() {
  const char* names = std::getenv("OFFTRACE_FAULT");
  try {
    return parse_faults(names != nullptr ? names : "");
  } catch (const support::Error& error) {
    fmt::print(stderr, "OFFTRACE_FAULT: {}\n", error.what());
    std::_Exit(2);
  }
}

std::optional<std::string> find_mismatch(std::string_view source, harness::Mode mode,
                                         runtime::FaultSet faults,
                                         std::span<std::uint8_t> counters) {
  harness::builtin::EngineRequest request = {.source = source,
                                             .mode = harness::Mode::Interpreter,
                                             .faults = faults,
                                             .checkers = true,
                                             .max_steps = kMostSteps,
                                             .max_memory = 16U << 20,
                                             .max_depth = 500};
  harness::builtin::Engine engine;
  const EngineResult reference = engine.execute(request);
  if (reference.end == Ended::CheckFailed)
    return report(harness::Kind::Check, request, reference, reference);
  if (reference.end != Ended::Finished) return std::nullopt;

  request.mode = mode;
  request.max_steps = 4 * reference.steps + kMostSteps;
  const EngineResult result = engine.execute(request);
  if (!counters.empty()) {
    for (const std::uint32_t feature : result.features) counters[feature % counters.size()] = 1;
  }
  const std::optional<harness::Kind> kind = difference(reference, result);
  if (!kind) return std::nullopt;
  return report(*kind, request, reference, result);
}

}  // namespace offtrace::fuzz
