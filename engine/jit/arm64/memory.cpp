// Loads and stores, reference counts, and calls of C++.
#include "engine/jit/arm64/lowering.h"
#include "engine/jit/helpers.h"
#include "engine/jit/layout.h"
#include "engine/runtime/faults.h"
#include "support/sanitizers.h"

namespace offtrace::jit::arm64 {

using runtime::Value;

// Of `size` bytes at `offset` in the instruction's cell.
Lowering::Place Lowering::cell(const Ir& instruction, std::uint32_t size, int offset) {
  const std::int64_t total = instruction.immediate + offset;
  if (instruction.a == Ref::None) return {kFrame, total};
  check_access(instruction.a, total, size);
  return {in_register(instruction.a, kBaseScratch), total};
}

// ASan cannot see into generated code, so C++ makes the same access first.
void Lowering::check_access(Ref base, std::int64_t offset, std::uint32_t size) {
  if (!support::kHasAddressSanitizer) return;
  add_constant(a64::x2, in_register(base, kBaseScratch), offset);
  as_.mov(a64::w0, size);
  call_quietly(reinterpret_cast<const void*>(&touch_memory));
  flags_before_ = Ref::None;
}

void Lowering::check_type(const Ir& instruction) {
  const bool is_exact = instruction.op == Op::CheckType;
  as_.ldrb(kScratch.w(), address(cell(instruction, 1, Value::kTypeOffset), 1));
  as_.cmp(kScratch.w(), is_exact ? static_cast<int>(instruction.type) : layout::kFirstCountedType);
  leave_if(is_exact ? CondCode::kNE : CondCode::kHS);
}

void Lowering::load_memory(const Ir& instruction) {
  const std::uint32_t size = instruction.op == Op::Load ? 8 : instruction.op == Op::Load32 ? 4 : 1;
  const a64::Mem source = address(cell(instruction, size), size);
  if (instruction.type == Type::Float) {
    as_.ldr(float_result(), source);
    define(float_result());
  } else {
    const a64::GpX result = general_result();
    if (size == 8) as_.ldr(result, source);
    if (size == 4) as_.ldr(result.w(), source);
    if (size == 1) as_.ldrb(result.w(), source);
    define(result);
  }
  flags_after_ = flags_before_;
}

void Lowering::store_cell(const Ir& instruction) {
  const Ref value = instruction.b;
  const Place payload = cell(instruction, 8);
  if (where(value).kind == Location::Kind::Float) {
    as_.str(a64::d(where(value).index), address(payload, 8));
  } else if (ir_[value].type != Type::Undefined) {
    const a64::GpX bits = is_zero(value) ? a64::xzr : in_register(value, kScratch);
    as_.str(bits, address(payload, 8));
  }
  if (instruction.op == Op::Store) {
    as_.mov(kScratch.w(), static_cast<int>(ir_[value].type));
    as_.strb(kScratch.w(), address({payload.base, payload.offset + Value::kTypeOffset}, 1));
  }
  flags_after_ = flags_before_;
}

void Lowering::store_field(const Ir& instruction) {
  const Place field = cell(instruction, 4);
  as_.str(in_register(instruction.b, kScratch).w(), address(field, 4));
  flags_after_ = flags_before_;
}

void Lowering::offset(const Ir& instruction) {
  const a64::GpX base =
      instruction.a == Ref::None ? kFrame : in_register(instruction.a, kBaseScratch);
  if (instruction.op == Op::AddressOf) {
    add_constant(general_result(), base, instruction.immediate);
  } else {
    as_.add(general_result(), base, in_register(instruction.b, kSecondScratch),
            a64::lsl(instruction.immediate));
  }
  define(general_result());
  flags_after_ = flags_before_;
}

// Sets the flags by the new count.
void Lowering::change_count(const Place& count, int change) {
  const a64::Mem memory = address(count, 4);
  const a64::GpW number = kSecondScratch.w();
  as_.ldr(number, memory);
  as_.emit(change > 0 ? a64::Inst::kIdAdds : a64::Inst::kIdSubs, number, number, 1);
  as_.str(number, memory);
}

void Lowering::release(const Ir& instruction) {
  const Place count = cell(instruction, 4, layout::kCount);
  change_count(count, -1);
  rarely(CondCode::kEQ, [this, count, type = ir_[instruction.a].type, ref = current_] {
    call_saving(ref, reinterpret_cast<const void*>(&runtime::destroy), [&] {
      as_.mov(a64::x1, count.base);
      as_.mov(a64::w0, static_cast<int>(type));
    });
  });
}

void Lowering::release_cell(const Ir& instruction) {
  const Place payload = cell(instruction, 8);
  const Place tag = cell(instruction, 1, Value::kTypeOffset);
  as_.ldrb(a64::w0, address(tag, 1));
  as_.cmp(a64::w0, layout::kFirstCountedType);
  rarely(CondCode::kHS, [this, payload, tag] {
    const asmjit::Label is_held = as_.newLabel();
    static_assert(static_cast<int>(Type::Undefined) == 0);
    as_.strb(a64::wzr, address(tag, 1));
    as_.ldr(a64::x2, address(payload, 8));
    change_count({a64::x2, layout::kCount}, -1);
    as_.b(CondCode::kNE, is_held);
    call_quietly(reinterpret_cast<const void*>(&runtime::destroy));
    as_.bind(is_held);
  });
}

// C++ may lie beyond the reach of any branch.
void Lowering::call_quietly(const void* function) {
  as_.mov(kCallee, function);
  as_.bl(thunks_.call_quietly);
}

// Keeps the registers that are needed after the instruction `at`.
void Lowering::call_saving(Ref at, const void* function, const std::function<void()>& pass) {
  const std::vector<Location> saved = trace_.allocation.saved_across(at, register_file());
  for (const Location reg : saved) save_register(as_, reg);
  pass();
  as_.mov(kCallee, function);
  as_.blr(kCallee);
  for (const Location reg : saved) restore_register(as_, reg);
}

void Lowering::call(const Ir& instruction) {
  const auto helper = static_cast<Helper>(instruction.immediate);
  call_saving(current_, info_of(helper).function, [&] {
    if (helper == Helper::strings_are_same && compilation_.has(Fault::ArgumentOrder))
      load(a64::x1, instruction.a);
    // Only the last of these registers can hold an operand, so no operand is lost on the way.
    if (instruction.c != Ref::None) load(a64::x3, instruction.c);
    if (instruction.b != Ref::None) load(a64::x2, instruction.b);
    load(a64::x1, instruction.a);
    as_.mov(a64::x0, kState);
  });
  if (instruction.has(kGuard)) leave_if_zero(a64::x0, true);
  define(a64::x0);
}

}  // namespace offtrace::jit::arm64
