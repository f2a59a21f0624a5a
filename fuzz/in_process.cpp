#include "fuzz/in_process.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/diff/execute.h"
#include "engine/diff/outcome.h"
#include "engine/diff/verdict.h"
#include "engine/runtime/faults.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutator.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

using diff::EngineResult;
using Ended = EngineResult::End;

constexpr std::uint64_t kMostSteps = 30'000;
constexpr std::size_t kOutputShown = 400;
constexpr int kFreshPercent = 40;
constexpr int kAttempts = 8;

std::optional<diff::Kind> difference(const EngineResult& reference, const EngineResult& result) {
  if (result.end == Ended::CheckFailed) return diff::Kind::Check;
  // Modes differ a little in the memory and stack that they use.
  if (result.end == Ended::MemoryLimit || result.end == Ended::DepthLimit) return std::nullopt;
  if (result.end == Ended::StepLimit || result.end == Ended::OutputLimit) return diff::Kind::Hang;
  if (result.end != reference.end || result.exit_code != reference.exit_code)
    return diff::Kind::Output;
  if (result.output == reference.output) return std::nullopt;
  const bool only_warnings =
      diff::without_diagnostics(result.output) == diff::without_diagnostics(reference.output);
  return only_warnings ? diff::Kind::Diagnostic : diff::Kind::Output;
}

// ClusterFuzz erases digits from a bucket's name, so the hash is spelled in letters.
std::string in_letters(std::uint64_t hash) {
  std::string letters;
  for (; letters.size() < 8; hash /= 26) letters += static_cast<char>('a' + hash % 26);
  return letters;
}

std::string report(diff::Kind kind, diff::Mode mode, const EngineResult& reference,
                   const EngineResult& result) {
  const std::string cause =
      fmt::format("{} {} {}", name_of(kind), name_of(mode),
                  kind == diff::Kind::Check ? diff::signature_of_check(result.message) : "");
  const std::string_view expected = reference.output;
  const std::string_view actual = result.output;
  const std::size_t parting =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first -
      expected.begin();
  const std::size_t from = parting - std::min(parting, kOutputShown / 4);
  return support::printable(fmt::format(
      "ASSERTION FAILED: {} FuzzerHash={}\nERROR: offtrace: {} differs from the interpreter: {}\n"
      "interpreter, from byte {}:\n{}\n{}:\n{}\n",
      name_of(kind), in_letters(support::stable_hash(cause)), name_of(mode),
      result.message.empty() ? name_of(kind) : result.message, from,
      expected.substr(from, kOutputShown), name_of(mode), actual.substr(from, kOutputShown)));
}

std::optional<syntax::Node> parse_code(std::string_view source) {
  if (!source.starts_with("<?php")) return std::nullopt;
  try {
    return syntax::parse(source);
  } catch (const syntax::SyntaxError&) {
    return std::nullopt;
  }
}

}  // namespace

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

std::optional<std::string> find_mismatch(std::string_view source, diff::Mode mode,
                                         runtime::FaultSet faults,
                                         std::span<std::uint8_t> counters) {
  diff::EngineRequest request = {.source = source,
                                 .mode = diff::Mode::Interpreter,
                                 .faults = faults,
                                 .checkers = true,
                                 .max_steps = kMostSteps,
                                 .max_memory = 16U << 20,
                                 .max_depth = 500};
  const EngineResult reference = diff::execute(request);
  if (reference.end == Ended::CheckFailed)
    return report(diff::Kind::Check, request.mode, reference, reference);
  if (reference.end != Ended::Finished) return std::nullopt;

  request.mode = mode;
  request.max_steps = 4 * reference.steps + kMostSteps;
  const EngineResult result = diff::execute(request);
  if (!counters.empty()) {
    for (const std::uint32_t feature : result.features) counters[feature % counters.size()] = 1;
  }
  const std::optional<diff::Kind> kind = difference(reference, result);
  if (!kind) return std::nullopt;
  return report(*kind, mode, reference, result);
}

std::string next_input(std::string_view source, std::string_view donor, std::uint64_t seed,
                       std::size_t most_bytes) {
  support::Random random(support::scramble(seed));
  const std::optional<syntax::Node> parent = parse_code(source);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    syntax::Node tree;
    if (!parent || random.percent(kFreshPercent)) {
      tree = generate(random.next(), Profile::for_engine()).tree;
    } else {
      tree = *parent;
      mutate(tree, parse_code(donor).value_or(*parent), random.next());
      if (random.percent(15)) tree.text = generate_settings(random.next());
    }
    if (std::string text = syntax::print(tree); text.size() <= most_bytes) return text;
  }
  return {};
}

}  // namespace offtrace::fuzz
