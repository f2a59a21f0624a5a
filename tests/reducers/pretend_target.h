// A target whose bugs a test makes up. It runs the built-in interpreter, and then spoils the
// result.
#pragma once

#include <functional>
#include <memory>

#include "engine/diff/target.h"

namespace offtrace::reducers {

enum class Behaviour : std::uint8_t { Right, Wrong, Flood, Crash };
inline constexpr Behaviour kRight = Behaviour::Right;
inline constexpr Behaviour kWrong = Behaviour::Wrong;
inline constexpr Behaviour kFlood = Behaviour::Flood;  // wrong, and prints 512 KiB too much
inline constexpr Behaviour kCrash = Behaviour::Crash;

class PretendTarget : public diff::Target {
 public:
  using Bugs = std::function<Behaviour(std::string_view source, const diff::Configuration&)>;

  explicit PretendTarget(Bugs bugs) : bugs_(std::move(bugs)) {}

  const diff::TargetInfo& info() const override { return engine_->info(); }
  std::unique_ptr<Target> clone() const override { return std::make_unique<PretendTarget>(bugs_); }
  std::vector<diff::Configuration> matrix(const diff::Program& program) const override {
    return engine_->matrix(program);
  }
  diff::Configuration vary(std::uint64_t seed) const override { return engine_->vary(seed); }
  diff::Ini common_ini(const diff::Program& /*program*/) const override { return {}; }

  diff::Outcome run(const diff::Program& program, const diff::Configuration& configuration,
                    const diff::RunOptions& options) override {
    diff::Outcome outcome = engine_->run(program, {}, {.limits = options.limits});
    if (configuration.mode == diff::Mode::Interpreter) return outcome;
    outcome.jit.ran = true;
    const Behaviour behaviour = bugs_(program.source, configuration);
    if (behaviour == kWrong) outcome.output += "wrong\n";
    if (behaviour == kFlood) outcome.output.append(512U << 10, 'x');
    if (outcome.output.size() > options.limits.max_output) outcome.end = diff::End::OutputLimit;
    if (behaviour == kCrash) {
      outcome.end = diff::End::Crashed;
      outcome.signature = "AddressSanitizer SEGV in pretend--run";
    }
    return outcome;
  }

 private:
  Bugs bugs_;
  std::unique_ptr<diff::Target> engine_ = diff::open_target({});
};

}  // namespace offtrace::reducers
