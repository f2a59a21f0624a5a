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

constexpr std::uint64_t kMostSteps = 5'000;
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

// What stays the same across the programs that one bug gets wrong: a checker's complaint, or else
// the first stage that goes wrong. Within the JIT, that is the narrowest part that the bug cannot
// do without. Each part that it can do without stays off, since one alone also cures by chance.
std::string cause_of(harness::builtin::EngineRequest request, const EngineResult& reference,
                     EngineResult result) {
  if (result.end == Ended::CheckFailed && result.first_wrong_exit.empty())
    return harness::signature_of_check(result.message);
  request.mode = harness::Mode::Optimizer;
  if (difference(reference, harness::builtin::execute(request))) return "the optimizer";
  request.mode = harness::Mode::Tracing;

  const auto can_do_without = [&](const char* setting, const char* value) {
    harness::builtin::EngineRequest simpler = request;
    simpler.settings[setting] = value;
    EngineResult again = harness::builtin::execute(simpler);
    if (!difference(reference, again)) return false;
    request = std::move(simpler);
    result = std::move(again);
    return true;
  };
  for (const char* stress : {"hot_side_exit", "force_exit", "shuffle_registers"})
    can_do_without(stress, "0");
  std::string part = can_do_without("registers", "32") ? "" : "few registers";
  for (const char* pass : {"ranges", "dead_stores", "forward", "share", "select", "fold", "peel"}) {
    if (!can_do_without(pass, "0") && part.empty()) part = pass;
  }
  // Whether a stale slot has another type or only another value is chance.
  std::string shape = result.wrong_exit_shape.substr(0, result.wrong_exit_shape.find(','));
  shape = support::replace_all(shape, "wrong type", "wrong value");
  return fmt::format("the JIT, with {}: {}", part.empty() ? "no pass" : part,
                     shape.empty() ? "no wrong exit" : shape);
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
  return Profile::for_embedded_engine(mode == harness::Mode::Tracing);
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
