#include "engine/jit/ir/builder.h"

#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

bool computes_the_same(const Ir& left, const Ir& right) {
  return left.a == right.a && left.b == right.b && left.c == right.c && left.d == right.d &&
         left.immediate == right.immediate && left.type == right.type &&
         left.condition == right.condition && left.expected == right.expected;
}

Op unchecked(Op checked) {
  if (checked == Op::AddChecked) return Op::Add;
  return checked == Op::SubtractChecked ? Op::Subtract : Op::Multiply;
}

}  // namespace

Ref Builder::emit(Ir instruction) {
  // Constants go on the right, and otherwise the later value on the left.
  if (instruction.has(kCommutes) && !trace[instruction.b].is_constant() &&
      (trace[instruction.a].is_constant() || instruction.a < instruction.b)) {
    std::swap(instruction.a, instruction.b);
  }
  Replacement replacement = fold(instruction);
  if (!replacement) replacement = share(instruction);
  if (!replacement) replacement = use_ranges(instruction);
  return replacement ? *replacement : append(instruction);
}

Ref Builder::append(Ir instruction) {
  if (instruction.has(kGuard)) instruction.snapshot = snapshot_();
  const Ref ref{static_cast<std::uint32_t>(trace.code.size())};
  instruction.previous = std::exchange(latest_[static_cast<std::size_t>(instruction.op)], ref);
  trace.code.push_back(instruction);
  ranges_.add(trace, instruction);
  return ref;
}

Builder::Replacement Builder::share(const Ir& instruction) {
  if (!instruction.has(kShared)) return std::nullopt;
  if (instruction.reads != kNoMemory) return forward(instruction);
  const bool reads_frame =
      instruction.a == Ref::None && instruction.op >= Op::CheckType && instruction.op <= Op::Load;
  if (reads_frame) return std::nullopt;
  const Ref operands = std::max(instruction.a, instruction.b);
  for (Ref ref = latest_[static_cast<std::size_t>(instruction.op)]; ref > operands;
       ref = trace[ref].previous) {
    if (!computes_the_same(trace[ref], instruction)) continue;
    if (!compilation_.allow(Pass::Share, instruction.op)) break;
    trace[ref].was_shared = true;
    return ref;
  }
  return std::nullopt;
}

// The program's own branches are left alone: each keeps an exit for its side trace to grow from.
Builder::Replacement Builder::use_ranges(const Ir& instruction) {
  const auto allowed = [&] { return compilation_.allow(Pass::Ranges, instruction.op); };
  switch (instruction.op) {
    case Op::Guard:
      if (type_of(instruction.a) == Type::Int && ranges_.proves(instruction) && allowed()) {
        return Ref::None;
      }
      break;
    case Op::AddChecked:
    case Op::SubtractChecked:
    case Op::MultiplyChecked:
      if (ranges_.without_overflow(instruction) && allowed()) {
        return emit(unchecked(instruction.op), Type::Int, instruction.a, instruction.b);
      }
      break;
    case Op::Remainder: {
      // Only a dividend that is not negative has a remainder that is just its low bits.
      const Ir divisor = trace[instruction.b];
      const bool is_natural = ranges_[instruction.a].least >= 0 ||
                              (divisor.immediate >= 8 && compilation_.has(Fault::RemainderMask));
      if (divisor.is_constant() && divisor.immediate > 0 && is_natural &&
          std::has_single_bit(static_cast<std::uint64_t>(divisor.immediate)) && allowed()) {
        return emit(Op::And, Type::Int, instruction.a, integer(divisor.immediate - 1));
      }
      break;
    }
    default: break;
  }
  return std::nullopt;
}

// Equal constants are always the same Ref, whatever is switched off.
Ref Builder::constant(Type type, std::uint64_t bits) {
  const auto immediate = static_cast<std::int64_t>(type <= Type::Null ? 0 : bits);
  for (Ref ref = latest_[static_cast<std::size_t>(Op::Constant)]; ref != Ref::None;
       ref = trace[ref].previous) {
    if (trace[ref].immediate == immediate && trace[ref].type == type) return ref;
  }
  return append({.op = Op::Constant, .type = type, .immediate = immediate});
}

void Builder::check_type(Cell cell, Type type) {
  load_field(Op::CheckType, type, cell.base, cell.offset, tags_of(cell.memory));
}

void Builder::check_uncounted(Cell cell) {
  load_field(Op::CheckUncounted, Type::Undefined, cell.base, cell.offset, tags_of(cell.memory));
}

Ref Builder::load(Cell cell, Type type) {
  check_type(cell, type);
  if (type <= Type::Null) return constant(type, 0);
  return load_field(Op::Load, type, cell.base, cell.offset, payloads_of(cell.memory, type));
}

void Builder::store(Cell cell, Ref value, bool same_type) {
  emit({.op = same_type ? Op::StorePayload : Op::Store,
        .a = cell.base,
        .b = value,
        .immediate = cell.offset,
        .writes = same_type ? payloads_of(cell.memory, type_of(value)) : all_of(cell.memory)});
}

Memory Builder::writes_since(Ref start) const {
  Memory written = kNoMemory;
  for (std::size_t index = index_of(start) + 1; index < trace.code.size(); ++index) {
    written = written | trace.code[index].writes;
  }
  return written;
}

}  // namespace offtrace::jit
