#include "engine/jit/x64/conventions.h"

namespace offtrace::jit::x64 {
namespace {

using Gp = x86::Gp;

// A limit on registers takes the first few, so both kinds come early.
constexpr std::array<std::uint16_t, 10> kGeneral = {Gp::kIdSi,  Gp::kIdBx,  Gp::kIdDi, Gp::kIdBp,
                                                    Gp::kIdR8,  Gp::kIdR12, Gp::kIdR9, Gp::kIdR13,
                                                    Gp::kIdR10, Gp::kIdR11};
constexpr std::array<std::uint16_t, 14> kFloats = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
constexpr std::array<std::string_view, 16> kNames = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp",
                                                     "rsi", "rdi", "r8",  "r9",  "r10", "r11",
                                                     "r12", "r13", "r14", "r15"};
constexpr RegisterFile kRegisters = {
    .general = kGeneral,
    .floats = kFloats,
    .preserved_general = 1U << Gp::kIdBx | 1U << Gp::kIdBp | 1U << Gp::kIdR12 | 1U << Gp::kIdR13,
    .general_names = kNames,
    .float_prefix = "xmm"};

// Seven, so that with the return address they leave the stack aligned for a call.
constexpr std::array kPushed = {x86::rbx, x86::rbp, x86::r12, x86::r13,
                                x86::r14, x86::r15, x86::rcx};

}  // namespace

const RegisterFile& register_file() {
  return kRegisters;
}

void save_register(x86::Assembler& as, Location reg) {
  if (reg.kind == Location::Kind::Float) {
    as.movsd(memory_of(reg), x86::xmm(reg.index));
  } else {
    as.mov(memory_of(reg), x86::gpq(reg.index));
  }
}

void restore_register(x86::Assembler& as, Location reg) {
  if (reg.kind == Location::Kind::Float) {
    as.movsd(x86::xmm(reg.index), memory_of(reg));
  } else {
    as.mov(x86::gpq(reg.index), memory_of(reg));
  }
}

Thunks emit_thunks(asmjit::CodeHolder& code) {
  x86::Assembler as(&code);
  Thunks thunks{};
  thunks.enter = next_address(as);
  for (const x86::Gpq& reg : kPushed) as.push(reg);
  as.mov(kState, x86::rdi);
  as.mov(kFrame, x86::rsi);
  as.jmp(x86::rdx);

  const asmjit::Label leave = as.newLabel();
  thunks.exit = next_address(as);
  for_each_register(kRegisters, [&](Location reg) { save_register(as, reg); });
  as.bind(leave);
  as.mov(in_state(offsetof(NativeState, frame)), kFrame);
  for (auto reg = kPushed.rbegin(); reg != kPushed.rend(); ++reg) as.pop(*reg);
  as.ret();

  thunks.leave_for_anchor = next_address(as);
  as.mov(in_state(offsetof(NativeState, link)), x86::rax);
  as.xor_(x86::eax, x86::eax);
  as.jmp(leave);

  thunks.call_quietly = next_address(as);
  for_each_register(kRegisters, [&](Location reg) {
    if (!kRegisters.survives_calls(reg)) save_register(as, reg);
  });
  as.mov(x86::edi, x86::ecx);
  as.mov(x86::rsi, x86::rdx);
  as.push(x86::rax);  // aligns the stack
  as.call(x86::rax);
  as.pop(x86::rax);
  for_each_register(kRegisters, [&](Location reg) {
    if (!kRegisters.survives_calls(reg)) restore_register(as, reg);
  });
  as.ret();
  return thunks;
}

}  // namespace offtrace::jit::x64
