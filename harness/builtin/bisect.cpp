// Bisects on the built-in engine: the component, the passes, the trace and the rewrite.
#include <fmt/core.h>

#include "engine/jit/settings.h"
#include "harness/builtin/profile.h"

namespace offtrace::harness::builtin {
namespace {

constexpr std::uint32_t kTraceLimit = 1024;
constexpr std::uint32_t kMostFuel = 1'000'000;

std::vector<std::string> find_switches(TrialRunner& runner) {
  std::vector<std::string> passes;
  for (const jit::SettingInfo& setting : jit::kSettings) {
    if (!setting.is_pass()) continue;
    const std::string name(setting.name);
    const Trial trial = runner.with_settings({{name, "0"}});
    if (runner.record("The passes", fmt::format("with `{}=0`", name), trial) == Result::Right) {
      passes.push_back(name);
    }
  }
  return passes;
}

// The least value of a limit at which the program is wrong, or 0, and the run at that value.
std::pair<std::uint32_t, Trial> find_boundary(TrialRunner& runner, const std::string& limit,
                                              std::uint32_t most) {
  const auto at = [&](std::uint32_t value) {
    return runner.with_settings({{limit, std::to_string(value)}});
  };
  const auto record = [&](std::uint32_t value) {
    Trial trial = at(value);
    runner.record("`" + limit + "`", fmt::format("at {}", value), trial);
    return trial;
  };
  const std::uint32_t first =
      first_wrong(most, [&](std::uint32_t value) { return at(value).is_wrong(); }).value_or(0);
  if (first > 0) record(first - 1);
  return {first, record(first)};
}

void vary_registers(TrialRunner& runner, Bisection& bisection) {
  const auto is_right = [&](const std::string& name, const std::string& value) {
    return runner.record("`" + name + "`", "at " + value, runner.with_settings({{name, value}})) ==
           Result::Right;
  };
  for (const char* seed : {"1", "2", "3"})
    bisection.needs_these_registers |= is_right("shuffle_registers", seed);
  bisection.needs_many_registers = is_right("registers", "3");
  bisection.needs_few_registers = is_right("registers", std::to_string(jit::Settings().registers));
}

}  // namespace

Bisection Profile::bisect(TrialRunner& runner) const {
  if (runner.configuration().mode == Mode::Optimizer ||
      runner.record("The component", "with the optimizer and no JIT",
                    runner.with_configuration({Mode::Optimizer}, false)) == Result::Wrong) {
    return {.component = "optimizer"};
  }
  Bisection bisection = {.component = "tracing JIT", .passes = find_switches(runner)};
  bisection.first_bad_trace = find_boundary(runner, "max_traces", kTraceLimit).first;
  const auto [fuel, trial] = find_boundary(runner, "fuel", kMostFuel);
  bisection.first_bad_rewrite = fuel;
  if (fuel > 0) bisection.rewrite = trial.outcome.last_rewrite;
  const Outcome watched = runner.with_settings({{"lockstep", "1"}}).outcome;
  bisection.wrong_exit = watched.first_wrong_exit;
  bisection.wrong_exit_shape = watched.wrong_exit_shape;
  vary_registers(runner, bisection);
  return bisection;
}

}  // namespace offtrace::harness::builtin
