// The second half of the lockstep checker. It takes the JIT's place in another run of the same
// bytecode, and wherever the JIT ran, it steps the interpreter to each exit and compares the
// frames.
#pragma once

#include <optional>
#include <string>

#include "engine/jit/lockstep/exit_log.h"

namespace offtrace::jit {

class Lockstep final : public interp::HotCodeHook {
 public:
  struct Difference {
    std::string message;
    std::uint32_t line;
    std::string shape;  // the same without names and numbers, and with how the exit got the value
  };

  explicit Lockstep(ExitLog log);

  runtime::Value on_hot(interp::Machine& machine, const bytecode::Instruction& header) override;
  const std::optional<Difference>& first_difference() const { return difference_; }

 private:
  void compare(const interp::Machine& machine, const ExitLog::Visit& visit);
  void report(const ExitLog::Visit& visit, std::string_view what, std::string_view shape);

  ExitLog log_;
  std::size_t next_ = 0;  // the first visit whose hand-over is still to come
  std::optional<Difference> difference_;
};

}  // namespace offtrace::jit
