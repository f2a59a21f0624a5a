#include "harness/oracle/health.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>

#include "harness/oracle/oracle.h"

namespace offtrace::harness {
namespace {

constexpr std::string_view kHotProgram = R"(<?php
function step($i) { return $i < 600 ? $i : 2; }
$sum = 0;
for ($i = 0; $i < 1000; $i++) $sum += $i < 600 ? $i : 2;
echo $sum + step(1), "\n";
)";

struct Sabotage {
  std::string_view name;
  Kind kind;
  std::string_view source;
  int signal = 0;  // sent to the run once it has started
};

constexpr support::Seconds kLeastWait{0.2};
constexpr std::string_view kEndless = "<?php while (true) {}";
constexpr std::array<Sabotage, 3> kSabotages = {{
    {"a difference", Kind::Output, "<?php echo 'wrong';"},
    {"a crash", Kind::Crash, kEndless, SIGSEGV},
    {"a hang", Kind::Hang, kEndless},
}};

// A target whose JIT goes wrong on every program.
class Saboteur final : public Target {
 public:
  Saboteur(Target& victim, const Sabotage& sabotage) : victim_(victim), sabotage_(sabotage) {}

  const TargetProfile& profile() const override { return victim_.profile(); }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<Saboteur>(victim_, sabotage_);
  }
  Outcome run(const Subject& subject, const Configuration& configuration,
              const RunOptions& options) override {
    if (configuration.mode == Mode::Interpreter) {
      Outcome reference = victim_.run(subject, configuration, options);
      slowest_ = std::max(slowest_, reference.elapsed);
      return reference;
    }
    RunOptions sabotaged = options;
    // The oracle waits for seconds in case a compiler is only slow, but this loop has no end.
    if (sabotage_.kind == Kind::Hang)
      sabotaged.limits.timeout = std::min(options.limits.timeout, kLeastWait + 2 * slowest_);
    sabotaged.test_signal = sabotage_.signal;
    if (sabotage_.signal != 0) sabotaged.limits.max_steps = INT64_MAX;
    return victim_.run({std::string(sabotage_.source)}, configuration, sabotaged);
  }

  void try_variants(const Subject& subject, const Outcome& reference, const Run& differing,
                    const Limits& limits, const TakeVariant& take) override {
    victim_.try_variants(subject, reference, differing, limits, take);
  }

 private:
  Target& victim_;
  Sabotage sabotage_;
  support::Seconds slowest_{};  // of the references, some of which start a process
};

// A function JIT that waits for code to get hot does not say whether it has compiled any, so only
// the first row of each mode has to.
HealthCheck assess(const Run& run, bool is_first_of_mode) {
  const Outcome& outcome = run.outcome;
  HealthCheck check{describe(run.configuration)};
  if (outcome.end != End::Finished) {
    check.detail = outcome.message;
  } else if (run.difference) {
    check.detail = "gets a simple loop wrong";
  } else if (run.configuration.mode < Mode::Tracing ||
             (run.configuration.mode == Mode::Function && !is_first_of_mode && !outcome.jit.ran)) {
    check = {check.name, true, "runs"};
  } else if (!outcome.jit.ran) {
    check.detail = "compiles nothing of a hot loop";
  } else if (run.configuration.mode == Mode::Function) {
    check = {check.name, true, "compiles code"};
  } else {
    check = {check.name, true,
             fmt::format("compiles code (root traces: {}, side traces: {})",
                         outcome.jit.root_traces, outcome.jit.side_traces)};
  }
  return check;
}

}  // namespace

std::vector<Fact> describe_sight(Target& target) {
  if (target.info().path.empty()) return {};
  Instrumentation* code = target.instrumentation();
  if (code == nullptr) {
    return {{"compiler_seen", 0.0, "compiler",
             "not seen, so there is no coverage, and causes are told apart without flips"}};
  }
  std::uint64_t blocks = 0;
  for (const Piece& piece : code->pieces()) blocks += piece.blocks;
  const double share = code->share_seen();
  return {
      {"stripped", !code->has_names()},
      {"compiler_blocks", blocks},
      {"compiler_seen", share, "compiler",
       fmt::format("{} blocks are seen, with {:.0f}% of the code that runs only with the JIT on{}",
                   blocks, 100 * share,
                   code->has_names() ? ""
                                     : "; php is stripped, so reports give addresses where "
                                       "its debug symbols would give names")}};
}

std::vector<HealthCheck> check_health(Target& target, const Limits& limits) {
  const Subject hot{std::string(kHotProgram)};
  const Judgement modes_tried = Oracle(target, {.limits = limits, .exhaustive = true})
                                    .glance(hot, target.profile().matrix(hot));
  std::vector<HealthCheck> checks;
  std::set<Mode> modes;
  for (const Run& run : modes_tried.runs)
    checks.push_back(assess(run, modes.insert(run.configuration.mode).second));
  if (!target.info().jit_problem.empty()) return checks;

  const Configuration tracing = first_in_mode(target.profile().matrix(hot), Mode::Tracing).value();
  for (const Sabotage& sabotage : kSabotages) {
    Saboteur saboteur(target, sabotage);
    const Judgement judgement = Oracle(saboteur, {.limits = limits}).judge(hot, {&tracing, 1});
    const bool noticed = judgement.diverges() && judgement.kind == sabotage.kind;
    checks.push_back({std::string(sabotage.name), noticed,
                      fmt::format("{} ({})", noticed ? "is noticed" : "is NOT noticed",
                                  judgement.detail.empty() ? "the runs agree" : judgement.detail)});
  }
  return checks;
}

}  // namespace offtrace::harness
