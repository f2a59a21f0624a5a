// The lockstep checker: finds the first exit after which the frames are not the interpreter's.
//
// A wrong value may reach the output much later, or never. So the run with the JIT logs each exit:
// its moment, and a digest of each live slot (exit_log.h). This class then takes the JIT's place in
// a second run of the same bytecode. Wherever the first run handed over to the JIT, it steps the
// interpreter to the moment of each exit, and compares the slots.
//
// A moment is a count of loop iterations and calls, a frame and an instruction. Compiled and
// interpreted code must keep that count alike, and then it names one point in both runs. If the
// interpreter passes it by, the trace took a wrong path. Only the first difference is reported,
// since later ones may follow from it.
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
