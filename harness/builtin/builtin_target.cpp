#include "harness/builtin/builtin_target.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "engine/jit/settings.h"
#include "harness/builtin/wire.h"
#include "harness/builtin/worker.h"
#include "harness/model/process_outcome.h"
#include "harness/tuning.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace offtrace::harness::builtin {
namespace {

// Whether a test's --INI-- line is for PHP's JIT, or asks for what the engine does anyway.
bool can_ignore(std::string_view name, std::string_view value) {
  constexpr std::array<std::string_view, 8> kInForce = {
      "display_errors=1",       "error_reporting=e_all", "error_reporting=-1",
      "html_errors=0",          "log_errors=0",          "precision=14",
      "serialize_precision=-1", "zend_extension=opcache"};
  const std::string line = support::to_lower(fmt::format("{}={}", name, value));
  return name.starts_with("opcache.") ||
         std::find(kInForce.begin(), kInForce.end(), line) != kInForce.end();
}

class BuiltinTarget final : public Target {
 public:
  explicit BuiltinTarget(const Options& options) : options_(options), profile_(options) {}

  const TargetProfile& profile() const override { return profile_; }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<BuiltinTarget>(options_);
  }
  Outcome run(const Subject& subject, const Configuration& configuration,
              const RunOptions& options) override {
    if (configuration.mode == Mode::Function) {
      return {.end = End::Unavailable, .message = "the built-in engine has no function JIT"};
    }
    if (!subject.is_lone_script()) {
      return {
          .end = End::Unsupported,
          .message =
              "the built-in engine gives a script no other files, arguments, input or environment"};
    }
    for (const auto& [name, value] : subject.ini) {
      if (is_engine_setting(name) || can_ignore(name, value)) continue;
      return {.end = End::Unsupported,
              .message = fmt::format("the built-in engine lacks the setting {}={}", name, value)};
    }
    if (options.fresh_process || runs_ >= tuning::kRunsPerWorker) worker_.reset();
    const bool has_history = worker_ != nullptr;
    Outcome outcome = ask_worker(subject, configuration, options);
    // The interpreter may have died of what an earlier run's generated code did to the heap.
    if (outcome.end == End::Crashed && configuration.mode == Mode::Interpreter && has_history &&
        !options.on_output) {
      outcome = ask_worker(subject, configuration, options);
    }
    leave_out(subject.ignored, outcome);
    return outcome;
  }

 private:
  Outcome ask_worker(const Subject& subject, const Configuration& configuration,
                     const RunOptions& options) {
    const Limits& limits = options.limits;
    wire::Request request{
        .engine = {.source = subject.script,
                   .path = subject.place ? subject.place->real_path() : kProgramName,
                   .mode = configuration.mode,
                   .settings = configuration.ini,
                   .faults = options_.faults,
                   .checkers = options_.checkers,
                   .fatal_backtraces = !subject.is_test,
                   .max_steps = limits.max_steps,
                   .max_memory = limits.max_memory,
                   .max_output = limits.max_output,
                   .max_depth = limits.max_depth,
                   .dumps = options.dumps},
        .stream_output = options.on_output != nullptr,
        .want_features = options.feedback};
    // The worker is kept only if it answers, so an exception leaves none in mid-run.
    std::unique_ptr<support::Child> worker = worker_ ? std::move(worker_) : start_worker();
    ++runs_;
    wire::send(worker->channel(), request);  // a failure shows below, as the worker's death
    support::ProcessResult process;
    if (!worker->await(process,
                       {.timeout = limits.timeout,
                        .on_output = options.on_output,
                        .test_signal = options.test_signal},
                       worker->id())) {
      return death_of(std::move(process), limits);
    }
    Outcome result;
    if (!reader_.receive(worker->channel(), result)) {
      worker->finish(process);
      return death_of(std::move(process), limits);
    }
    worker_ = std::move(worker);
    if (result.end == End::Unavailable) throw support::Error(result.message);
    result.errors = std::move(process.errors);
    result.elapsed = process.elapsed;
    return result;
  }

  std::unique_ptr<support::Child> start_worker() {
    runs_ = 0;
    return std::make_unique<support::Child>(support::start_self({std::string(kWorkerArgument)}),
                                            /*with_channel=*/true);
  }

  static Outcome death_of(support::ProcessResult process, const Limits& limits) {
    Outcome outcome = outcome_of(std::move(process), limits);
    if (outcome.end == End::Finished) {
      outcome.end = End::Crashed;
      outcome.message = outcome.signature =
          fmt::format("the engine exited with status {}", outcome.exit_code);
    }
    return outcome;
  }

  Options options_;
  Profile profile_;
  std::unique_ptr<support::Child> worker_;
  std::uint64_t runs_ = 0;
  wire::Reader reader_;
};

}  // namespace

std::unique_ptr<Target> open(const Options& options) {
  try {
    jit::Settings settings;
    for (const auto& [name, value] : options.ini) settings.set(name, value);
  } catch (const std::invalid_argument& error) {
    throw support::Error(error.what());
  }
  return std::make_unique<BuiltinTarget>(options);
}

}  // namespace offtrace::harness::builtin
