// Loads and stores, reference counts, and calls of C++.
#include "engine/jit/helpers.h"
#include "engine/jit/layout.h"
#include "engine/jit/x64/lowering.h"
#include "engine/runtime/faults.h"
#include "support/sanitizers.h"

namespace offtrace::jit::x64 {

using runtime::Value;

// `size` bytes at `offset` in the instruction's cell. Uses rdx for a base that has no register.
x86::Mem Lowering::cell(const Ir& instruction, std::uint32_t size, int offset) {
  offset += static_cast<int>(instruction.immediate);
  if (instruction.a == Ref::None) return x86::ptr(kFrame, offset, size);
  check_access(instruction.a, offset, size);
  return x86::ptr(in_register(instruction.a, x86::rdx), offset, size);
}

// ASan cannot see into generated code, so C++ makes the same access first.
void Lowering::check_access(Ref base, std::int64_t offset, std::uint32_t size) {
  if (!support::kHasAddressSanitizer) return;
  as_.lea(x86::rdx, x86::ptr(in_register(base, x86::rdx), static_cast<std::int32_t>(offset)));
  as_.mov(x86::ecx, size);
  call_quietly(reinterpret_cast<const void*>(&touch_memory));
  flags_before_ = Ref::None;
}

void Lowering::check_type(const Ir& instruction) {
  const bool is_exact = instruction.op == Op::CheckType;
  as_.cmp(cell(instruction, 1, Value::kTypeOffset),
          is_exact ? static_cast<int>(instruction.type) : layout::kFirstCountedType);
  leave_if(is_exact ? CondCode::kNE : CondCode::kAE);
}

void Lowering::load_memory(const Ir& instruction) {
  if (instruction.type == Type::Float) {
    as_.movsd(float_result(), cell(instruction, 8));
    define(float_result());
  } else {
    const x86::Gpq result = general_result();
    if (instruction.op == Op::Load) as_.mov(result, cell(instruction, 8));
    if (instruction.op == Op::Load32) as_.mov(result.r32(), cell(instruction, 4));
    if (instruction.op == Op::LoadByte) as_.movzx(result.r32(), cell(instruction, 1));
    define(result);
  }
  flags_after_ = flags_before_;
}

void Lowering::store_cell(const Ir& instruction) {
  const Ref value = instruction.b;
  const x86::Mem payload = cell(instruction, 8);
  if (where(value).kind == Location::Kind::Float) {
    as_.movsd(payload, x86::xmm(where(value).index));
  } else if (!is_small_constant(value)) {
    as_.mov(payload, in_register(value, x86::rax));
  } else if (ir_[value].type != Type::Undefined) {
    as_.mov(payload, ir_[value].immediate);
  }
  if (instruction.op == Op::Store) {
    x86::Mem tag = payload.cloneAdjusted(Value::kTypeOffset);
    tag.setSize(1);
    as_.mov(tag, static_cast<int>(ir_[value].type));
  }
  flags_after_ = flags_before_;
}

void Lowering::store_field(const Ir& instruction) {
  const x86::Mem field = cell(instruction, 4);
  as_.mov(field, in_register(instruction.b, x86::rax).r32());
  flags_after_ = flags_before_;
}

void Lowering::offset(const Ir& instruction) {
  const x86::Gpq base = instruction.a == Ref::None ? kFrame : in_register(instruction.a, x86::rdx);
  const auto immediate = static_cast<std::int32_t>(instruction.immediate);
  if (instruction.op == Op::AddressOf) {
    as_.lea(general_result(), x86::ptr(base, immediate));
  } else if (const x86::Gpq index = in_register(instruction.b, x86::rcx); immediate == 0) {
    as_.lea(general_result(), x86::ptr(base, index));
  } else {  // an address can scale by 8 at most
    as_.lea(x86::rcx, immediate == 4 ? x86::ptr(index, index) : x86::ptr(0, index, immediate - 3));
    as_.lea(general_result(), x86::ptr(base, x86::rcx, 3));
  }
  define(general_result());
  flags_after_ = flags_before_;
}

void Lowering::retain(const Ir& instruction) {
  as_.add(cell(instruction, 4, layout::kCount), 1);
}

void Lowering::release(const Ir& instruction) {
  const x86::Mem count = cell(instruction, 4, layout::kCount);
  as_.sub(count, 1);
  rarely(CondCode::kZ, [this, count, type = ir_[instruction.a].type, ref = current_] {
    call_saving(ref, reinterpret_cast<const void*>(&runtime::destroy), [&] {
      as_.mov(x86::rsi, x86::gpq(count.baseId()));
      as_.mov(x86::edi, static_cast<int>(type));
    });
  });
}

void Lowering::release_cell(const Ir& instruction) {
  const x86::Mem payload = cell(instruction, 8);
  const x86::Mem tag = cell(instruction, 1, Value::kTypeOffset);
  as_.cmp(tag, layout::kFirstCountedType);
  rarely(CondCode::kAE, [this, payload, tag] {
    const asmjit::Label is_held = as_.newLabel();
    as_.movzx(x86::ecx, tag);
    as_.mov(x86::rdx, payload);
    as_.mov(tag, static_cast<int>(Type::Undefined));
    as_.sub(x86::dword_ptr(x86::rdx, layout::kCount), 1);
    as_.short_().jnz(is_held);
    call_quietly(reinterpret_cast<const void*>(&runtime::destroy));
    as_.bind(is_held);
  });
}

void Lowering::call_quietly(const void* function) {
  as_.mov(x86::rax, function);
  as_.call(thunks_.call_quietly);
}

// Keeps the registers that are needed after the instruction `at`.
void Lowering::call_saving(Ref at, const void* function, const std::function<void()>& pass) {
  const std::vector<Location> saved = trace_.allocation.saved_across(at, register_file());
  for (const Location reg : saved) save_register(as_, reg);
  pass();
  as_.mov(x86::rax, function);
  as_.call(x86::rax);
  for (const Location reg : saved) restore_register(as_, reg);
}

void Lowering::call(const Ir& instruction) {
  const auto helper = static_cast<Helper>(instruction.immediate);
  call_saving(current_, info_of(helper).function, [&] {
    if (helper == Helper::strings_are_same && compilation_.has(Fault::ArgumentOrder))
      load(x86::rsi, instruction.a);
    // Only the last two of these registers can hold an operand, so no operand is lost on the way.
    if (instruction.c != Ref::None) load(x86::rcx, instruction.c);
    if (instruction.b != Ref::None) load(x86::rdx, instruction.b);
    load(x86::rsi, instruction.a);
    as_.mov(x86::rdi, kState);
  });
  if (instruction.has(kGuard)) {
    as_.test(x86::rax, x86::rax);
    leave_if(CondCode::kZ);
  }
  define(x86::rax);
}

}  // namespace offtrace::jit::x64
