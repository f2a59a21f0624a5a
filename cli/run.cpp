// offtrace run: runs one program in one mode, as php would.
#include <fmt/core.h>

#include <limits>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/target_flags.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using diff::End;

constexpr int kExitFatalError = 255;  // php's
constexpr std::uint64_t kNoLimit = std::numeric_limits<std::int64_t>::max();
// Memory ends a runaway recursion, as it does in php, and the clock ends everything else.
constexpr diff::Limits kRunLimits = {.timeout = support::Seconds(60),
                                     .max_steps = kNoLimit,
                                     .max_output = kNoLimit,
                                     .max_depth = diff::kGenerousLimits.max_depth};

int exit_status_of(const diff::Outcome& outcome) {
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

void print_statistics(const diff::Outcome& outcome, bool is_php) {
  const diff::JitActivity& jit = outcome.jit;
  fmt::print(stderr, "seconds: {:.3f}\njit ran: {}\nroot traces: {}\nside traces: {}\n",
             outcome.elapsed.count(), jit.ran ? "yes" : "no", jit.root_traces, jit.side_traces);
  if (is_php) return;
  fmt::print(stderr, "aborted traces: {}\ntrace entries: {}\nexits: {}\nsteps: {}\n",
             jit.aborted_traces, jit.trace_entries, jit.exits, outcome.steps);
}

class RunCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("FILE", "", file_, "A .php or .phpt file, or - for standard input").required =
        true;
    usage
        .custom("--mode", "MODE", "interpreter, optimizer, tracing (default), or function (php)",
                [this](const std::string& name) { set_mode(name); })
        .choices = {diff::kModeNames.begin(), diff::kModeNames.end()};
    usage.option("--dump", "LIST", dumps_,
                 "Show any of bytecode,ir,intervals,asm,exits on standard error");
    usage.flag("--stats", stats_, "Count traces and exits on standard error");
    target_.describe(usage);
    usage.examples = {"offtrace run loop.php --stats",
                      "offtrace run loop.php -d hot_loop=2 --dump ir,asm",
                      "offtrace run loop.php --php php --mode function"};
  }

  int run() override {
    const Input input = read_input(file_);
    const std::unique_ptr<diff::Target> target = target_.open_one();
    diff::RunOptions options{
        .limits = target_.limits(kRunLimits), .fresh_process = true, .on_output = print};
    const std::string dumps = support::replace_all(support::join(dumps_, ","), ",", " ");
    options.dumps = support::split_command(dumps);
    if (!input.program.origin.empty()) options.shown_path = input.program.origin;

    const diff::Outcome outcome =
        target->run(input.program, configuration_for(*target, input.program), options);
    std::fwrite(outcome.errors.data(), 1, outcome.errors.size(), stderr);
    if (outcome.end != End::Finished && !was_told(outcome, *target)) {
      complain(fmt::format("{}: {}", input.location(outcome.line), explain(outcome)));
    }
    if (stats_) print_statistics(outcome, target->info().is_php);
    return exit_status_of(outcome);
  }

 private:
  void set_mode(const std::string& name) {
    const std::optional<diff::Mode> mode = diff::find_mode(name);
    if (!mode) {
      throw support::Error("expected interpreter, optimizer, tracing or function, not '" + name +
                           "'");
    }
    mode_ = *mode;
  }

  // Real PHP prints its own fatal errors.
  static bool was_told(const diff::Outcome& outcome, const diff::Target& target) {
    return target.info().is_php && exit_status_of(outcome) == kExitFatalError;
  }

  diff::Configuration configuration_for(const diff::Target& target,
                                        const diff::Program& program) const {
    if (mode_ == diff::Mode::Interpreter) return {};
    if (auto configuration = first_in_mode(target.matrix(program), mode_)) return *configuration;
    throw support::Error(fmt::format("{} has no {} mode", target.info().name, name_of(mode_)));
  }

  static std::string explain(const diff::Outcome& outcome) {
    if (outcome.end == End::TimeLimit) return outcome.message + " (--timeout allows more)";
    if (outcome.end == End::StepLimit) return outcome.message + " (--max-steps allows more)";
    return labelled(name_of(outcome.end), outcome.message);
  }

  std::string file_;
  diff::Mode mode_ = diff::Mode::Tracing;
  std::vector<std::string> dumps_;
  bool stats_ = false;
  TargetFlags target_{/*checkers_by_default=*/false};
};

}  // namespace

std::unique_ptr<Command> make_run() {
  return std::make_unique<RunCommand>();
}

}  // namespace offtrace::cli
