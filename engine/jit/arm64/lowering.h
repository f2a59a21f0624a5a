// Turns allocated IR into AArch64 code, one instruction at a time. Its methods are spread over this
// folder by subject.
#pragma once

#include "engine/jit/arm64/conventions.h"

namespace offtrace::jit::arm64 {

class Lowering final : public TraceLowering {
 public:
  Lowering(const LoweringJob& job, a64::Assembler& as) : TraceLowering(job, as), as_(as) {}

 private:
  using CondCode = a64::CondCode;

  struct Place {
    a64::GpX base;
    std::int64_t offset;
  };

  // lowering.cpp
  void lower(const Ir& instruction) override;
  void link(const Ir& instruction);
  void charge_steps(std::int64_t steps);
  void jump(asmjit::Label label) override { as_.b(label); }
  void leave() override;
  void leave_if(CondCode condition);
  void leave_if_zero(a64::GpX reg, bool is_zero);
  void hand_back(ExitId id) override;
  void force_exit_sometimes() override;
  void rarely(CondCode condition, std::function<void()> emit);

  // operands.cpp
  bool is_zero(Ref operand) const;
  a64::GpX in_register(Ref operand, a64::GpX scratch);
  a64::VecD in_register(Ref operand, a64::VecD scratch);
  void load(a64::GpX to, Ref operand);
  void load(a64::VecD to, Ref operand);
  a64::GpX general_result() const;
  a64::VecD float_result() const;
  using TraceLowering::define;
  void define(const a64::Reg& computed);
  void move(const Move& move) override;
  std::pair<Location, Location> registers_for_moves() const override;
  // These take a constant of any size.
  void add_constant(a64::GpX to, a64::GpX from, std::int64_t constant, bool sets_flags = false);
  void compare_with_constant(a64::GpX reg, std::int64_t constant);
  a64::Mem address(const Place& place, std::uint32_t size);

  // arithmetic.cpp
  void add_or_subtract(const Ir& instruction, bool adds);
  void bitwise(const Ir& instruction, a64::Inst::Id id);
  void multiply(const Ir& instruction);
  void divide(const Ir& instruction);
  void shift(const Ir& instruction);
  void extreme(const Ir& instruction);
  void float_arithmetic(const Ir& instruction, a64::Inst::Id id);
  void float_function(const Ir& instruction, a64::Inst::Id id);
  void int_to_float(const Ir& instruction);
  void float_to_int(const Ir& instruction);

  // conditions.cpp
  CondCode compare_ints(const Ir& test);
  CondCode compare_floats(const Ir& test);
  void compare(const Ir& test);
  void guard(const Ir& test);
  void select(const Ir& instruction);

  // memory.cpp
  Place cell(const Ir& instruction, std::uint32_t size, int offset = 0);
  void check_access(Ref base, std::int64_t offset, std::uint32_t size);
  void check_type(const Ir& instruction);
  void load_memory(const Ir& instruction);
  void store_cell(const Ir& instruction);
  void store_field(const Ir& instruction);
  void offset(const Ir& instruction);
  void change_count(const Place& count, int change);
  void release(const Ir& instruction);
  void release_cell(const Ir& instruction);
  void call_quietly(const void* function);
  void call_saving(Ref at, const void* function, const std::function<void()>& pass);
  void call(const Ir& instruction);

  a64::Assembler& as_;
};

}  // namespace offtrace::jit::arm64
