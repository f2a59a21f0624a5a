#include "harness/replay/replay.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace offtrace::harness {
namespace {

// These give a program input, and ours get none.
constexpr std::array<std::string_view, 11> kInputSections = {
    "ARGS",     "ENV",       "STDIN", "CGI",    "GET",   "POST",
    "POST_RAW", "GZIP_POST", "PUT",   "COOKIE", "PHPDBG"};

// The test's own conditions, which it states for php-src's runner.
std::optional<std::string> reason_to_skip(const CorpusEntry& entry, Target& target,
                                          const Limits& limits) {
  const Phpt& test = *entry.test;
  for (const std::string_view section : kInputSections) {
    if (test.find(section) != nullptr) return fmt::format("--{}-- is not supported", section);
  }
  const auto output_of = [&](const std::string& source) {
    return target.run(entry.subject.with_script(source), {}, {.limits = limits}).output;
  };
  if (const std::string* extensions = test.find("EXTENSIONS")) {
    for (const std::string_view line : support::split_lines(*extensions)) {
      const std::string name = support::to_lower(support::trim(line));
      if (name.empty() || name == "opcache") continue;
      if (output_of(fmt::format("<?php echo extension_loaded('{}');", name)) == "1") continue;
      return fmt::format("the extension {} is not loaded", name);
    }
  }
  if (const std::string* condition = test.find("SKIPIF")) {
    const std::string answer(support::trim(output_of(*condition)));
    if (support::to_lower(answer).starts_with("skip")) return answer.substr(0, answer.find('\n'));
  }
  return std::nullopt;
}

// A pattern can allow for what varies from run to run, which the oracle cannot judge.
bool varies_within_expectation(const Judgement& judgement, const Expectation& expectation) {
  return (judgement.reason == Reason::Nondeterministic ||
          judgement.reason == Reason::InspectsEngine) &&
         std::all_of(judgement.runs.begin(), judgement.runs.end(), [&](const Run& run) {
           return run.outcome.end == End::Finished && expectation.is_met_by(run.outcome.output);
         });
}

// As if the entry had no known failures.
Replayed assess(const Judgement& judgement, const std::optional<Expectation>& expectation,
                bool expectation_binds) {
  const Outcome& reference = judgement.reference();
  if (judgement.diverges()) {
    return {Status::Regressed,
            fmt::format("{} in {}: {}", name_of(judgement.kind),
                        describe(judgement.failing().configuration), judgement.detail)};
  }
  if (reference.end == End::Crashed || reference.end == End::CheckFailed) {
    return {Status::Regressed, "the interpreter fails: " + reference.message};
  }
  const bool as_expected = !expectation || expectation->is_met_by(reference.output);
  if (reference.end == End::SyntaxError) {
    if (expectation && as_expected && !reference.output.empty()) return {};
    return {expectation_binds ? Status::Regressed : Status::Skipped, reference.message};
  }
  if (reference.end == End::Finished && !as_expected && expectation_binds) {
    return {Status::Regressed,
            "in the interpreter, " + expectation->describe_miss(reference.output)};
  }
  if (judgement.verdict == Verdict::Agree) {
    return {Status::Passed,
            as_expected ? "" : "this version prints otherwise, but its modes agree"};
  }
  if (expectation && varies_within_expectation(judgement, *expectation)) return {};
  return {Status::Inconclusive, fmt::format("{}: {}", name_of(judgement.reason), judgement.detail)};
}

}  // namespace

Replayed replay(const CorpusEntry& entry, Target& target, const Limits& limits) {
  if (entry.marks.skips(target.info())) {
    return {Status::Skipped, "it is marked so for this target"};
  }
  std::optional<Expectation> expectation;
  if (entry.test) {
    if (auto reason = reason_to_skip(entry, target, limits)) return {Status::Skipped, *reason};
    expectation.emplace(*entry.test);
  }
  Judgement judgement = Oracle(target, {.limits = limits, .exhaustive = true}).judge(entry.subject);
  Replayed replayed = assess(judgement, expectation, entry.marks.expectation_binds(target.info()));
  replayed.judgement = std::move(judgement);
  if (entry.marks.known_to_fail(target.info())) {
    if (replayed.status == Status::Regressed) replayed.status = Status::KnownFailure;
    if (replayed.status == Status::Passed) replayed.status = Status::NowFixed;
  }
  return replayed;
}

}  // namespace offtrace::harness
