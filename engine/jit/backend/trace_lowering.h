// What lowering is on any processor: the order of a trace's code, its ways out, and where its
// values are. A back end adds the instructions.
//
// An operand may be a register, a spill slot or a constant, and a result may share the register of
// any operand. Each instruction may use the back end's scratch registers as it likes.
#pragma once

#include <functional>
#include <vector>

#include "engine/jit/backend/processor.h"

namespace offtrace::jit {

// In the NativeState: of a spill slot, or of where a register waits during a call or after an exit.
std::int32_t offset_of(Location location);

template <typename Visit>
void for_each_register(const RegisterFile& registers, Visit visit) {
  for (const std::uint16_t index : registers.general)
    visit(Location{Location::Kind::General, index});
  for (const std::uint16_t index : registers.floats) visit(Location{Location::Kind::Float, index});
}

class TraceLowering {
 public:
  virtual ~TraceLowering() = default;
  void run();

 protected:
  TraceLowering(const LoweringJob& job, asmjit::BaseAssembler& as)
      : compilation_(job.compilation),
        thunks_(job.thunks),
        trace_(job.trace),
        ir_(job.trace.ir),
        any_as_(as) {}

  // Any instruction but those that only move values or jump.
  virtual void lower(const Ir& instruction) = 0;
  // None of these four changes the flags.
  virtual void move(const Move& move) = 0;
  virtual void jump(asmjit::Label label) = 0;
  virtual void leave() = 0;
  virtual void hand_back(ExitId id) = 0;
  virtual void force_exit_sometimes() = 0;
  // Two scratch registers. Moves between spill slots go through the second.
  virtual std::pair<Location, Location> registers_for_moves() const = 0;

  Location where(Ref operand) const {
    return trace_.allocation.at(operand, operand_position(current_));
  }
  Location home() const { return trace_.allocation[current_].home(); }
  // Puts the result wherever the allocation wants it.
  void define(Location computed);
  asmjit::Label float_constant(std::int64_t bits);

  // The current instruction's way out. note_jump() lets a side trace take over the last jump.
  asmjit::Label exit_stub();
  void note_jump();
  // The same for the jump of a Link, which the anchor's next trace takes over.
  void note_link(const Anchor& anchor);
  // Code that seldom runs goes after the trace, and jumps back. `enter` has to jump to its label.
  void rarely(const std::function<void(asmjit::Label)>& enter, std::function<void()> emit);

  // Whether the flags are as a comparison of this value with zero would leave them.
  bool flags_describe(Ref value) const;
  bool overflows_in_place(const Ir& instruction, Ref left) const;
  bool ignores_unordered(const Ir& test) const;
  bool clears_flags(Ref selected) const;
  // The bits of a constant that is an operand of the current instruction.
  std::int64_t bits_of(Ref constant) const;

  Compilation& compilation_;
  const Thunks& thunks_;
  CompiledTrace& trace_;
  const Trace& ir_;

  Ref current_ = Ref::None;
  // The value that the flags compare with zero: before the current instruction, and after it.
  Ref flags_before_ = Ref::None;
  Ref flags_after_ = Ref::None;

 private:
  struct Stub {
    Ref guard;
    asmjit::Label label;
  };
  struct FloatConstant {
    std::int64_t bits;
    asmjit::Label label;
  };

  void emit(const Ir& instruction);
  void move_all(const ParallelMove& moves);

  asmjit::BaseAssembler& any_as_;
  asmjit::Label loop_;
  std::vector<Stub> stubs_;
  std::vector<std::function<void()>> rare_paths_;
  std::vector<FloatConstant> float_constants_;
};

}  // namespace offtrace::jit
