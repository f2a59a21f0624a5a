// Turns allocated IR into machine code, one instruction at a time. Its methods are spread over this
// folder by subject.
//
// An operand may be a register, a spill slot or a constant, and a result may share the register of
// any operand. Each instruction may use the scratch registers as it likes.
#pragma once

#include <functional>
#include <vector>

#include "engine/jit/compiled_trace.h"
#include "engine/jit/x64/conventions.h"

namespace offtrace::jit::x64 {

class Lowering {
 public:
  Lowering(Compilation& compilation, x86::Assembler& as, const Thunks& thunks,
           const std::uint8_t* start, CompiledTrace& trace)
      : compilation_(compilation),
        as_(as),
        thunks_(thunks),
        start_(start),
        trace_(trace),
        ir_(trace.ir) {}

  void run();

 private:
  using CondCode = x86::CondCode;

  // lowering.cpp
  void lower(const Ir& instruction);
  void link(const Ir& instruction);
  void leave();
  void leave_if(CondCode condition);
  asmjit::Label exit_stub();
  void force_exit_sometimes();
  // Code that seldom runs goes after the trace, and jumps back.
  void rarely(CondCode condition, std::function<void()> emit);

  // operands.cpp
  Location where(Ref operand) const {
    return trace_.allocation.at(operand, operand_position(current_));
  }
  Location home() const { return trace_.allocation[current_].home(); }
  bool is_small_constant(Ref operand) const;
  x86::Gpq in_register(Ref operand, x86::Gpq scratch);
  asmjit::Operand register_or_memory(Ref operand, x86::Gpq scratch);
  asmjit::Operand any_form(Ref operand, x86::Gpq scratch);
  x86::Xmm in_register(Ref operand, x86::Xmm scratch);
  asmjit::Operand float_operand(Ref operand);
  x86::Mem float_constant(std::int64_t bits);
  void load(x86::Gpq to, Ref operand);
  void load(x86::Xmm to, Ref operand);
  // Where to compute the result without destroying `needed_later`.
  x86::Gpq general_result(Ref needed_later = Ref::None) const;
  x86::Xmm float_result(Ref needed_later = Ref::None) const;
  void define(const x86::Reg& computed);
  void define(Location computed);
  void move(const Move& move);
  void move_all(const ParallelMove& moves);

  // arithmetic.cpp
  void two_operands(const Ir& instruction, x86::Inst::Id id);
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
  bool flags_describe(Ref value) const;
  CondCode compare_ints(const Ir& test);
  CondCode compare_floats(const Ir& test);
  void compare(const Ir& test);
  void guard(const Ir& test);

  // memory.cpp
  x86::Mem cell(const Ir& instruction, std::uint32_t size, int offset = 0);
  void check_access(Ref base, std::int64_t offset, std::uint32_t size);
  void check_type(const Ir& instruction);
  void load_memory(const Ir& instruction);
  void store_cell(const Ir& instruction);
  void offset(const Ir& instruction);
  void retain(const Ir& instruction);
  void release(const Ir& instruction);
  void release_cell(const Ir& instruction);
  void call_quietly(const void* function);
  void call(const Ir& instruction);

  struct Stub {
    Ref guard;
    asmjit::Label label;
  };
  struct FloatConstant {
    std::int64_t bits;
    asmjit::Label label;
  };

  Compilation& compilation_;
  x86::Assembler& as_;
  const Thunks& thunks_;
  const std::uint8_t* start_;
  CompiledTrace& trace_;
  const Trace& ir_;

  Ref current_ = Ref::None;
  // The value that the flags compare with zero: before the current instruction, and after it.
  Ref flags_before_ = Ref::None;
  Ref flags_after_ = Ref::None;
  asmjit::Label loop_;
  std::vector<Stub> stubs_;
  std::vector<std::function<void()>> rare_paths_;
  std::vector<FloatConstant> float_constants_;
};

}  // namespace offtrace::jit::x64
