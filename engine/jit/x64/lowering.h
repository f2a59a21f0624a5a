// Turns allocated IR into x86-64 code, one instruction at a time. Its methods are spread over this
// folder by subject.
#pragma once

#include "engine/jit/x64/conventions.h"

namespace offtrace::jit::x64 {

class Lowering final : public TraceLowering {
 public:
  Lowering(const LoweringJob& job, x86::Assembler& as) : TraceLowering(job, as), as_(as) {}

 private:
  using CondCode = x86::CondCode;

  // lowering.cpp
  void lower(const Ir& instruction) override;
  void link(const Ir& instruction);
  void jump(asmjit::Label label) override { as_.jmp(label); }
  void leave() override;
  void leave_if(CondCode condition);
  void hand_back(ExitId id) override;
  void force_exit_sometimes() override;
  void rarely(CondCode condition, std::function<void()> emit);

  // operands.cpp
  bool is_small_constant(Ref operand) const;
  x86::Gpq in_register(Ref operand, x86::Gpq scratch);
  asmjit::Operand register_or_memory(Ref operand, x86::Gpq scratch);
  asmjit::Operand any_form(Ref operand, x86::Gpq scratch);
  x86::Xmm in_register(Ref operand, x86::Xmm scratch);
  asmjit::Operand float_operand(Ref operand);
  void load(x86::Gpq to, Ref operand);
  void load(x86::Xmm to, Ref operand);
  // Where to compute the result without destroying `needed_later`.
  x86::Gpq general_result(Ref needed_later = Ref::None) const;
  x86::Xmm float_result(Ref needed_later = Ref::None) const;
  using TraceLowering::define;
  void define(const x86::Reg& computed);
  void move(const Move& move) override;
  std::pair<Location, Location> registers_for_moves() const override;

  // arithmetic.cpp
  void two_operands(const Ir& instruction, x86::Inst::Id id);
  void mask(const Ir& instruction);
  void multiply(const Ir& instruction);
  void divide(const Ir& instruction);
  void divide_by_constant(const Ir& instruction, std::int64_t divisor);
  void shift(const Ir& instruction);
  void extreme(const Ir& instruction);
  void float_arithmetic(const Ir& instruction, x86::Inst::Id id);
  void float_absolute(const Ir& instruction);
  void square_root(const Ir& instruction);
  void int_to_float(const Ir& instruction);
  void float_to_int(const Ir& instruction);

  // conditions.cpp
  CondCode compare_ints(const Ir& test);
  CondCode compare_floats(const Ir& test);
  void compare(const Ir& test);
  void guard(const Ir& test);
  void select(const Ir& instruction);

  // memory.cpp
  x86::Mem cell(const Ir& instruction, std::uint32_t size, int offset = 0);
  void check_access(Ref base, std::int64_t offset, std::uint32_t size);
  void check_type(const Ir& instruction);
  void load_memory(const Ir& instruction);
  void store_cell(const Ir& instruction);
  void store_field(const Ir& instruction);
  void offset(const Ir& instruction);
  void retain(const Ir& instruction);
  void release(const Ir& instruction);
  void release_cell(const Ir& instruction);
  void call_quietly(const void* function);
  void call_saving(Ref at, const void* function, const std::function<void()>& pass);
  void call(const Ir& instruction);

  x86::Assembler& as_;
};

}  // namespace offtrace::jit::x64
