// offtrace run: runs one program in one mode, as php would.
#include <fmt/core.h>

#include <limits>

#include "cli/options/target_flags.h"
#include "cli/terminal/console.h"
#include "harness/phpt/judge.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using harness::End;

constexpr int kExitFatalError = 255;  // php's
constexpr std::uint64_t kNoLimit = std::numeric_limits<std::int64_t>::max();
// Memory ends a runaway recursion, as it does in php, and the clock ends everything else.
constexpr harness::Limits kRunLimits = {.timeout = support::Seconds(60),
                                        .max_steps = kNoLimit,
                                        .max_output = kNoLimit,
                                        .max_depth = harness::kGenerousLimits.max_depth};

int exit_status_of(const harness::Outcome& outcome) {
  switch (outcome.end) {
    case End::Finished: return outcome.exit_code;
    case End::SyntaxError:
    case End::MemoryLimit:
    case End::DepthLimit: return kExitFatalError;
    case End::Crashed: return outcome.signal != 0 ? 128 + outcome.signal : kExitFound;
    case End::CheckFailed: return kExitFound;
    default: return kExitInconclusive;
  }
}

void print_statistics(const harness::Outcome& outcome, const harness::TargetProfile& profile) {
  const harness::JitActivity& jit = outcome.jit;
  fmt::print(stderr, "seconds: {:.3f}\njit ran: {}\nroot traces: {}\nside traces: {}\n",
             outcome.elapsed.count(), jit.ran ? "yes" : "no", jit.root_traces, jit.side_traces);
  for (const auto& [name, count] : profile.counters(outcome))
    fmt::print(stderr, "{}: {}\n", name, count);
}

class RunCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("FILE", "", file_, "A .php or .phpt file, or - for standard input").required =
        true;
    usage
        .custom("--mode", "MODE", "interpreter, optimizer, tracing (default), or function (php)",
                [this](const std::string& name) { set_mode(name); })
        .choices = {harness::kModeNames.begin(), harness::kModeNames.end()};
    usage.option("--dump", "LIST", dumps_,
                 "Show any of bytecode,ir,intervals,asm,exits on standard error");
    usage.flag("--stats", stats_, "Count traces and exits on standard error");
    target_.describe(usage);
    usage.examples = {"offtrace run loop.php --stats",
                      "offtrace run loop.php -d hot_loop=2 --dump ir,asm",
                      "offtrace run loop.php --php php --mode function"};
  }

  int run() override {
    const harness::Input input = harness::read_input(file_);
    const std::unique_ptr<harness::Target> target = target_.open_one();
    harness::RunOptions options{.limits = target_.limits(kRunLimits),
                                .fresh_process = true,
                                .counts_traces = stats_,
                                .on_output = print};
    const std::string dumps = support::replace_all(support::join(dumps_, ","), ",", " ");
    options.dumps = support::split_command(dumps);
    const auto result = run_input(input, *target, mode_, options);
    if (const auto* obstacle = std::get_if<harness::Doubt>(&result)) {
      complain(file_ + ": " + support::labelled(name_of(obstacle->reason), obstacle->detail));
      return kExitInconclusive;
    }

    const auto& outcome = std::get<harness::Outcome>(result);
    std::fwrite(outcome.errors.data(), 1, outcome.errors.size(), stderr);
    if (outcome.end != End::Finished && !outcome.has_told_why) {
      complain(fmt::format("{}: {}", input.location(outcome.line), explain(outcome)));
    }
    if (stats_) print_statistics(outcome, target->profile());
    return exit_status_of(outcome);
  }

 private:
  void set_mode(const std::string& name) {
    const std::optional<harness::Mode> mode = harness::find_mode(name);
    if (!mode)
      throw support::Error("expected interpreter, optimizer, tracing or function, not '" + name +
                           "'");
    mode_ = *mode;
  }

  static std::string explain(const harness::Outcome& outcome) {
    if (outcome.end == End::TimeLimit) return outcome.message + " (--timeout allows more)";
    if (outcome.end == End::StepLimit) return outcome.message + " (--max-steps allows more)";
    return support::labelled(name_of(outcome.end), outcome.message);
  }

  std::string file_;
  harness::Mode mode_ = harness::Mode::Tracing;
  std::vector<std::string> dumps_;
  bool stats_ = false;
  TargetFlags target_{/*checkers_by_default=*/false};
};

}  // namespace

std::unique_ptr<Command> make_run() {
  return std::make_unique<RunCommand>();
}

}  // namespace offtrace::cli
