// Bisects on real PHP, with opcache's settings alone.
#include <fmt/core.h>

#include <cstdlib>

#include "harness/php/knobs.h"
#include "harness/php/profile.h"

namespace offtrace::harness::php {
namespace {

constexpr std::uint32_t kMostTraces = 1023;

Result try_digit(TrialRunner& runner, const DigitChange& change) {
  const std::optional<std::string> value = jit_with(runner.configuration(), change);
  if (!value) return Result::Wrong;
  return runner.record("`opcache.jit`", fmt::format("at {} ({})", *value, change.meaning),
                       runner.with_settings({{kJit, *value}}));
}

// Whether the program is wrong in `mode` too, at any of the usual thresholds.
bool is_wrong_in(const Profile& profile, TrialRunner& runner, Mode mode, const char* change) {
  Trial trial;
  for (Configuration& each : profile.settings().usual(runner.subject())) {
    if (each.mode != mode) continue;
    Trial next = runner.with_configuration(std::move(each), false);
    if (trial.result == Result::Unclear || next.is_wrong()) trial = std::move(next);
    if (trial.is_wrong()) break;
  }
  return runner.record("The component", change, trial) == Result::Wrong;
}

std::string find_component(const Profile& profile, TrialRunner& runner) {
  const Mode mode = runner.configuration().mode;
  if (mode == Mode::Optimizer ||
      is_wrong_in(profile, runner, Mode::Optimizer, "with the optimizer and no JIT")) {
    return "optimizer";
  }
  const bool both = mode == Mode::Tracing
                        ? is_wrong_in(profile, runner, Mode::Function, "with the function JIT")
                        : is_wrong_in(profile, runner, Mode::Tracing, "with the tracing JIT");
  return both ? "both JITs" : fmt::format("{} JIT", name_of(mode));
}

Result try_level(TrialRunner& runner, unsigned long level, const std::string& meaning) {
  const std::string value = fmt::format("0x{:X}", level);
  return runner.record("`opcache.optimization_level`", fmt::format("at {} ({})", value, meaning),
                       runner.with_settings({{kLevel, value}}));
}

std::vector<std::string> find_passes(TrialRunner& runner) {
  if (try_level(runner, 0, "no optimizer") != Result::Right) return {};
  const unsigned long level = optimizer_level(runner.configuration());
  std::vector<std::string> passes;
  for (const OptimizerPass& pass : kOptimizerPasses) {
    const unsigned long without = level & ~(1UL << pass.bit);
    const std::string value = fmt::format("0x{:X}", without);
    if (without == level) continue;
    const Trial trial = runner.with_settings({{kLevel, value}});
    if (!trial.is_right()) continue;
    runner.record("`opcache.optimization_level`",
                  fmt::format("at {} (without {})", value, pass.name), trial);
    passes.emplace_back(pass.name);
  }
  return passes;
}

// The log tells of every attempt at a trace, and the one that was compiled is the last.
std::string listing_of(std::string_view log, std::uint32_t number) {
  const std::size_t end = log.find(fmt::format("---- TRACE {} compiled", number));
  const std::size_t start = log.rfind(fmt::format("---- TRACE {} start", number), end);
  if (start == std::string_view::npos) return {};
  return std::string(log.substr(start, end - start));
}

void find_first_bad_trace(TrialRunner& runner, Bisection& bisection) {
  // A limit of N allows N-1 traces, side traces included.
  const auto allowing = [&](std::uint32_t traces, bool with_log = false) {
    return runner.with_settings({{kRootTraces, std::to_string(traces + 1)}}, with_log);
  };
  const std::optional<std::uint32_t> first =
      first_wrong(kMostTraces, [&](std::uint32_t traces) { return allowing(traces).is_wrong(); });
  if (!first) return;
  bisection.first_bad_trace = *first;
  for (const std::uint32_t traces : {*first - 1, *first}) {
    const Trial trial = allowing(traces, true);
    runner.record("`opcache.jit_max_root_traces`",
                  fmt::format("at {} ({} trace{})", traces + 1, traces, traces == 1 ? "" : "s"),
                  trial);
    bisection.trace_listing = listing_of(trial.outcome.trace_log, *first);
  }
}

}  // namespace

Bisection Profile::bisect(TrialRunner& runner) const {
  Bisection bisection = {.component = find_component(*this, runner)};
  if (bisection.component == "optimizer") {
    bisection.passes = find_passes(runner);
    return bisection;
  }
  if (const Result result = try_digit(runner, kNoRegisters); result != Result::Unclear) {
    bisection.needs_register_allocation = result == Result::Right;
  }
  return bisection;
}

void Profile::add_details(TrialRunner& runner, Bisection& bisection) const {
  if (bisection.component == "optimizer") return;
  for (const DigitChange& change : kOtherDigits) try_digit(runner, change);
  bisection.passes = find_passes(runner);
  if (runner.configuration().mode == Mode::Tracing) {
    find_first_bad_trace(runner, bisection);
  }
}

}  // namespace offtrace::harness::php
