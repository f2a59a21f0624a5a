// A target whose bugs a test makes up. It runs the built-in interpreter, and then spoils the
// result.
#pragma once

#include <functional>
#include <memory>

#include "harness/builtin/builtin_target.h"
#include "harness/model/target.h"

namespace offtrace::tests {

enum class Behaviour : std::uint8_t { Right, Wrong, Flood, Crash };
inline constexpr Behaviour kRight = Behaviour::Right;
inline constexpr Behaviour kWrong = Behaviour::Wrong;
inline constexpr Behaviour kFlood = Behaviour::Flood;  // wrong, and prints 512 KiB too much
inline constexpr Behaviour kCrash = Behaviour::Crash;

class PretendTarget : public harness::Target {
 public:
  using Bugs = std::function<Behaviour(std::string_view source, const harness::Configuration&)>;

  explicit PretendTarget(Bugs bugs) : bugs_(std::move(bugs)) {}

  const harness::TargetProfile& profile() const override { return engine_->profile(); }
  std::unique_ptr<Target> clone() const override { return std::make_unique<PretendTarget>(bugs_); }

  harness::Outcome run(const harness::Subject& subject, const harness::Configuration& configuration,
                       const harness::RunOptions& options) override {
    harness::Outcome outcome = engine_->run(subject, {}, {.limits = options.limits});
    if (configuration.mode == harness::Mode::Interpreter) return outcome;
    outcome.jit.ran = true;
    const Behaviour behaviour = bugs_(subject.script, configuration);
    if (behaviour == kWrong) outcome.output += "wrong\n";
    if (behaviour == kFlood) outcome.output.append(512U << 10, 'x');
    if (outcome.output.size() > options.limits.max_output) outcome.end = harness::End::OutputLimit;
    if (behaviour == kCrash) {
      outcome.end = harness::End::Crashed;
      outcome.signature = "AddressSanitizer SEGV in pretend--run";
    }
    return outcome;
  }

 private:
  Bugs bugs_;
  std::unique_ptr<harness::Target> engine_ = harness::builtin::open();
};

}  // namespace offtrace::tests
