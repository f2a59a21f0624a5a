#include "engine/jit/arm64/conventions.h"

namespace offtrace::jit::arm64 {
namespace {

// A limit on registers takes the first few, so both kinds come early. x18 is the platform's.
constexpr auto kGeneral = std::to_array<std::uint16_t>(
    {1, 19, 4, 20, 5, 21, 6, 22, 7, 23, 8, 24, 9, 25, 10, 26, 11, 12, 13, 14, 15});
constexpr auto kFloats = std::to_array<std::uint16_t>(
    {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15, 16, 17, 18, 19, 20, 21, 22, 23});
constexpr auto kNames = std::to_array<std::string_view>(
    {"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",  "x7",  "x8",
     "x9",  "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17",
     "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26"});

// A callee keeps x19 to x28, and the lower halves of v8 to v15, which is where a double lies.
constexpr std::uint32_t kFirstPreserved = 19;
constexpr std::uint32_t kFirstPreservedFloat = 8;
constexpr RegisterFile kRegisters = {.general = kGeneral,
                                     .floats = kFloats,
                                     .preserved_general = 0x3FFU << kFirstPreserved,
                                     .preserved_floats = 0xFFU << kFirstPreservedFloat,
                                     .general_names = kNames,
                                     .float_prefix = "d"};

constexpr std::int32_t kPair = 16;
constexpr std::int32_t kNativeFrame = 10 * kPair;

// Calls `visit(one, other, place)` for the preserved registers, which lie above the frame record.
template <typename Visit>
void for_each_preserved_pair(Visit visit) {
  std::int32_t offset = 0;
  for (std::uint32_t id = kFirstPreserved; id < kFirstPreserved + 10; id += 2)
    visit(a64::x(id), a64::x(id + 1), a64::ptr(a64::sp, offset += kPair));
  for (std::uint32_t id = kFirstPreservedFloat; id < kFirstPreservedFloat + 8; id += 2)
    visit(a64::d(id), a64::d(id + 1), a64::ptr(a64::sp, offset += kPair));
}

void push_frame(a64::Assembler& as, std::int32_t size) {
  as.stp(a64::x29, a64::x30, a64::ptr_pre(a64::sp, -size));
  as.mov(a64::x29, a64::sp);
}

void pop_frame_and_return(a64::Assembler& as, std::int32_t size) {
  as.ldp(a64::x29, a64::x30, a64::ptr_post(a64::sp, size));
  as.ret(a64::x30);
}

}  // namespace

const RegisterFile& register_file() {
  return kRegisters;
}

void save_register(a64::Assembler& as, Location reg) {
  if (reg.kind == Location::Kind::Float) {
    as.str(a64::d(reg.index), memory_of(reg));
  } else {
    as.str(a64::x(reg.index), memory_of(reg));
  }
}

void restore_register(a64::Assembler& as, Location reg) {
  if (reg.kind == Location::Kind::Float) {
    as.ldr(a64::d(reg.index), memory_of(reg));
  } else {
    as.ldr(a64::x(reg.index), memory_of(reg));
  }
}

Thunks emit_thunks(asmjit::CodeHolder& code) {
  a64::Assembler as(&code);
  Thunks thunks{};
  thunks.enter = next_address(as);
  push_frame(as, kNativeFrame);
  for_each_preserved_pair([&](auto one, auto other, a64::Mem place) { as.stp(one, other, place); });
  as.mov(kState, a64::x0);
  as.mov(kFrame, a64::x1);
  as.br(a64::x2);

  const asmjit::Label leave = as.newLabel();
  thunks.exit = next_address(as);
  for_each_register(kRegisters, [&](Location reg) { save_register(as, reg); });
  as.bind(leave);
  as.str(kFrame, in_state(offsetof(NativeState, frame)));
  for_each_preserved_pair([&](auto one, auto other, a64::Mem place) { as.ldp(one, other, place); });
  pop_frame_and_return(as, kNativeFrame);

  thunks.leave_for_anchor = next_address(as);
  as.str(a64::x0, in_state(offsetof(NativeState, link)));
  as.mov(a64::w0, 0);
  as.b(leave);

  thunks.call_quietly = next_address(as);
  push_frame(as, kPair);
  for_each_register(kRegisters, [&](Location reg) {
    if (!kRegisters.survives_calls(reg)) save_register(as, reg);
  });
  as.mov(a64::x1, a64::x2);
  as.blr(kCallee);
  for_each_register(kRegisters, [&](Location reg) {
    if (!kRegisters.survives_calls(reg)) restore_register(as, reg);
  });
  pop_frame_and_return(as, kPair);
  return thunks;
}

}  // namespace offtrace::jit::arm64
