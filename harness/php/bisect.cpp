// Bisects on real PHP, with opcache's settings alone.
#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "harness/php/knobs.h"
#include "harness/php/profile.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

constexpr std::uint32_t kMostTraces = 1023;

Result try_digit(Bench& bench, const DigitChange& change) {
  const std::optional<std::string> value = jit_with(bench.configuration(), change);
  if (!value) return Result::Wrong;
  return bench.record("`opcache.jit`", fmt::format("at {} ({})", *value, change.meaning),
                      bench.with_settings({{kJit, *value}}));
}

// Whether the program is wrong in `mode` too, at any of the usual thresholds.
bool is_wrong_in(const Profile& profile, Bench& bench, Mode mode, const char* change) {
  Trial trial;
  for (Configuration& each : profile.settings().usual(bench.subject())) {
    if (each.mode != mode) continue;
    Trial next = bench.with_configuration(std::move(each), false);
    if (trial.result == Result::Unclear || next.is_wrong()) trial = std::move(next);
    if (trial.is_wrong()) break;
  }
  return bench.record("The component", change, trial) == Result::Wrong;
}

std::string find_component(const Profile& profile, Bench& bench) {
  const Mode mode = bench.configuration().mode;
  if (mode == Mode::Optimizer ||
      is_wrong_in(profile, bench, Mode::Optimizer, "with the optimizer and no JIT")) {
    return "optimizer";
  }
  const bool both = mode == Mode::Tracing
                        ? is_wrong_in(profile, bench, Mode::Function, "with the function JIT")
                        : is_wrong_in(profile, bench, Mode::Tracing, "with the tracing JIT");
  return both ? "both JITs" : fmt::format("{} JIT", name_of(mode));
}

Result try_level(Bench& bench, unsigned long level, const std::string& meaning) {
  const std::string value = fmt::format("0x{:X}", level);
  return bench.record("`opcache.optimization_level`", fmt::format("at {} ({})", value, meaning),
                      bench.with_settings({{kLevel, value}}));
}

std::vector<std::string> find_passes(Bench& bench) {
  if (try_level(bench, 0, "no optimizer") != Result::Right) return {};
  const unsigned long level = optimizer_level(bench.configuration());
  std::vector<std::string> passes;
  for (const OptimizerPass& pass : kOptimizerPasses) {
    const unsigned long without = level & ~(1UL << pass.bit);
    const std::string value = fmt::format("0x{:X}", without);
    if (without == level) continue;
    const Trial trial = bench.with_settings({{kLevel, value}});
    if (!trial.is_right()) continue;
    bench.record("`opcache.optimization_level`",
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

void find_first_bad_trace(Bench& bench, Bisection& bisection) {
  // A limit of N allows N-1 traces, side traces included.
  const auto allowing = [&](std::uint32_t traces, bool with_log = false) {
    return bench.with_settings({{"opcache.jit_max_root_traces", std::to_string(traces + 1)}},
                               with_log);
  };
  const std::optional<std::uint32_t> first =
      first_wrong(kMostTraces, [&](std::uint32_t traces) { return allowing(traces).is_wrong(); });
  if (!first) return;
  bisection.first_bad_trace = *first;
  for (const std::uint32_t traces : {*first - 1, *first}) {
    const Trial trial = allowing(traces, true);
    bench.record("`opcache.jit_max_root_traces`",
                 fmt::format("at {} ({} trace{})", traces + 1, traces, traces == 1 ? "" : "s"),
                 trial);
    bisection.trace_listing = listing_of(trial.outcome.trace_log, *first);
  }
}

}  // namespace

Bisection Profile::bisect(Bench& bench) const {
  Bisection bisection = {.component = find_component(*this, bench)};
  if (bisection.component == "optimizer") {
    bisection.passes = find_passes(bench);
    return bisection;
  }
  if (const Result result = try_digit(bench, kNoRegisters); result != Result::Unclear) {
    bisection.needs_register_allocation = result == Result::Right;
  }
  return bisection;
}

// Each setting costs the start of a process.
void Profile::add_details(Bench& bench, Bisection& bisection) const {
  if (bisection.component == "optimizer") return;
  for (const DigitChange& change : kOtherDigits) try_digit(bench, change);
  bisection.passes = find_passes(bench);
  if (bench.configuration().mode == Mode::Tracing) {
    find_first_bad_trace(bench, bisection);
  }
}

}  // namespace offtrace::harness::php
