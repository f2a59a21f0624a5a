// Bisects on real PHP, with opcache's settings alone.
#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "reducers/triage/bisection.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

using diff::Mode;

constexpr const char* kJit = "opcache.jit";
constexpr const char* kLevel = "opcache.optimization_level";
constexpr unsigned long kDefaultLevel = 0x7FFEBFFF;
constexpr std::uint32_t kMostTraces = 1023;

struct OptimizerPass {
  int bit;
  const char* name;
};

// Bits 14 and 16 are unsafe by design, and are never set.
constexpr std::array<OptimizerPass, 14> kOptimizerPasses = {{
    {0, "local optimizations"},
    {2, "jump optimization"},
    {3, "call optimization"},
    {4, "the block pass"},
    {5, "data-flow analysis"},
    {6, "the call graph"},
    {7, "constant propagation"},
    {8, "reuse of temporaries"},
    {9, "removal of NOPs"},
    {10, "merging of literals"},
    {11, "stack size adjustment"},
    {12, "removal of unused variables"},
    {13, "dead code elimination"},
    {15, "inlining"},
}};

// The digits of opcache.jit, in order.
enum Digit : std::uint8_t { kAvx, kRegisters, kTrigger, kOptimization };

struct DigitChange {
  Digit digit;
  char value;
  const char* meaning;
};

constexpr DigitChange kNoRegisters = {kRegisters, '0', "no register allocation"};
constexpr std::array<DigitChange, 6> kOtherDigits = {{
    {kRegisters, '1', "block-local register allocation"},
    {kAvx, '0', "no AVX"},
    {kOptimization, '1', "calls to the VM's handlers"},
    {kOptimization, '2', "inlined handlers"},
    {kOptimization, '3', "type inference"},
    {kOptimization, '5', "inference across functions"},
}};

std::string setting_of(const Laboratory& laboratory, const char* name) {
  const diff::Ini& ini = laboratory.subject().configuration.ini;
  const auto found = ini.find(name);
  return found == ini.end() ? "" : found->second;
}

Result try_digit(Laboratory& laboratory, const DigitChange& change) {
  int number = std::atoi(setting_of(laboratory, kJit).c_str());
  if (number <= 1) number = laboratory.subject().configuration.mode == Mode::Tracing ? 1254 : 1205;
  std::string digits = fmt::format("{:04}", number);
  if (digits[change.digit] == change.value) return Result::Wrong;
  digits[change.digit] = change.value;
  const std::string value = std::to_string(std::stoi(digits));
  return laboratory.record("`opcache.jit`", fmt::format("at {} ({})", value, change.meaning),
                           laboratory.with_settings({{kJit, value}}));
}

// Whether the program is wrong in `mode` too, at any thresholds of the matrix.
bool is_wrong_in(Laboratory& laboratory, Mode mode, const char* change) {
  Trial trial;
  for (diff::Configuration& each : laboratory.target().matrix(laboratory.subject().program)) {
    if (each.mode != mode) continue;
    Trial next = laboratory.with_configuration(std::move(each));
    if (trial.result == Result::Unclear || next.is_wrong()) trial = std::move(next);
    if (trial.is_wrong()) break;
  }
  return laboratory.record("The component", change, trial) == Result::Wrong;
}

std::string find_component(Laboratory& laboratory) {
  const Mode mode = laboratory.subject().configuration.mode;
  if (mode == Mode::Optimizer ||
      is_wrong_in(laboratory, Mode::Optimizer, "with the optimizer and no JIT")) {
    return "optimizer";
  }
  const bool both = mode == Mode::Tracing
                        ? is_wrong_in(laboratory, Mode::Function, "with the function JIT")
                        : is_wrong_in(laboratory, Mode::Tracing, "with the tracing JIT");
  return both ? "both JITs" : fmt::format("{} JIT", name_of(mode));
}

Result try_level(Laboratory& laboratory, unsigned long level, const std::string& meaning) {
  const std::string value = fmt::format("0x{:X}", level);
  return laboratory.record("`opcache.optimization_level`",
                           fmt::format("at {} ({})", value, meaning),
                           laboratory.with_settings({{kLevel, value}}));
}

std::vector<std::string> find_passes(Laboratory& laboratory) {
  if (try_level(laboratory, 0, "no optimizer") != Result::Right) return {};
  const std::string given = setting_of(laboratory, kLevel);
  const unsigned long level =
      given.empty() ? kDefaultLevel : std::strtoul(given.c_str(), nullptr, 0);
  std::vector<std::string> passes;
  for (const OptimizerPass& pass : kOptimizerPasses) {
    const unsigned long without = level & ~(1UL << pass.bit);
    const std::string value = fmt::format("0x{:X}", without);
    if (without == level) continue;
    const Trial trial = laboratory.with_settings({{kLevel, value}});
    if (!trial.is_right()) continue;
    laboratory.record("`opcache.optimization_level`",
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

void find_first_bad_trace(Laboratory& laboratory, Bisection& bisection) {
  // A limit of N allows N-1 traces, side traces included.
  const auto allowing = [&](std::uint32_t traces, bool with_log = false) {
    return laboratory.with_settings({{"opcache.jit_max_root_traces", std::to_string(traces + 1)}},
                                    {.feedback = with_log});
  };
  const std::optional<std::uint32_t> first =
      first_wrong(kMostTraces, [&](std::uint32_t traces) { return allowing(traces).is_wrong(); });
  if (!first) return;
  bisection.first_bad_trace = *first;
  for (const std::uint32_t traces : {*first - 1, *first}) {
    const Trial trial = allowing(traces, true);
    laboratory.record("`opcache.jit_max_root_traces`",
                      fmt::format("at {} ({} trace{})", traces + 1, traces, traces == 1 ? "" : "s"),
                      trial);
    bisection.trace_listing = listing_of(trial.outcome.trace_log, *first);
  }
}

}  // namespace

Bisection bisect_php(Laboratory& laboratory) {
  Bisection bisection = {.component = find_component(laboratory)};
  if (bisection.component == "optimizer") {
    bisection.passes = find_passes(laboratory);
    return bisection;
  }
  if (const Result result = try_digit(laboratory, kNoRegisters); result != Result::Unclear) {
    bisection.needs_register_allocation = result == Result::Right;
  }
  return bisection;
}

void detail_php(Laboratory& laboratory, Bisection& bisection) {
  if (bisection.component == "optimizer") return;
  for (const DigitChange& change : kOtherDigits) try_digit(laboratory, change);
  bisection.passes = find_passes(laboratory);
  if (laboratory.subject().configuration.mode == Mode::Tracing) {
    find_first_bad_trace(laboratory, bisection);
  }
}

}  // namespace offtrace::reducers
