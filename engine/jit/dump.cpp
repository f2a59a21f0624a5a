#include "engine/jit/dump.h"

#include <fmt/format.h>

#include "engine/bytecode/disassembler.h"
#include "engine/jit/helpers.h"
#include "engine/jit/layout.h"
#include "engine/runtime/conversions.h"

namespace offtrace::jit {
namespace {

constexpr std::array kConditions = {"==", "!=", "<", "<=", "<u"};

std::string operand_text(const Trace& trace, Ref ref) {
  const Ir& value = trace[ref];
  if (!value.is_constant()) return name_of(ref);
  if (value.type == Type::Undefined) return "undefined";
  if (value.type == Type::Address) return fmt::format("{:#x}", value.immediate);
  return runtime::brief(
      runtime::Value::share(value.type, static_cast<std::uint64_t>(value.immediate)));
}

std::string type_text(Type type) {
  if (type == Type::Undefined) return "undefined";
  if (type == Type::Reference) return "reference";
  return type == Type::Address ? "address" : std::string(name_of(type));
}

std::string cell_text(const Trace& trace, const Ir& instruction) {
  if (instruction.a == Ref::None)
    return fmt::format("slot {}", instruction.immediate / layout::kValueSize);
  return fmt::format("[{} + {}]", operand_text(trace, instruction.a), instruction.immediate);
}

std::string operands_text(const Trace& trace, const Ir& instruction) {
  std::vector<std::string> operands;
  for_each_operand(instruction, [&](Ref ref) { operands.push_back(operand_text(trace, ref)); });
  const auto test = [&] {
    return fmt::format("{}{} {} {}", instruction.expected ? "" : "not ", operands[0],
                       kConditions[static_cast<int>(instruction.condition)], operands[1]);
  };
  switch (instruction.op) {
    case Op::Compare:
    case Op::Guard:
    case Op::Branch: return test();
    case Op::Select: return fmt::format("{} ? {} : {}", test(), operands[2], operands[3]);
    case Op::CheckType:
      return fmt::format("{} is {}", cell_text(trace, instruction), type_text(instruction.type));
    case Op::Store:
    case Op::StorePayload:
    case Op::Store32: return fmt::format("{} = {}", cell_text(trace, instruction), operands.back());
    case Op::CheckUncounted:
    case Op::Load:
    case Op::Load32:
    case Op::LoadByte:
    case Op::AddressOf:
    case Op::ReleaseCell: return cell_text(trace, instruction);
    case Op::Offset:
      return fmt::format("{} + {} * {}", operands[0], operands[1], 1 << instruction.immediate);
    case Op::Query:
    case Op::Call:
      return fmt::format("{}({})", info_of(static_cast<Helper>(instruction.immediate)).name,
                         fmt::join(operands, ", "));
    case Op::Link: {
      const auto* anchor = reinterpret_cast<const Anchor*>(trace[instruction.a].immediate);
      if (anchor->marker == nullptr)
        return fmt::format("to native code, from slot {}", instruction.immediate);
      return fmt::format("to the {} on line {}, at slot {}", info_of(anchor->marker->opcode).name,
                         anchor->marker->line, instruction.immediate);
    }
    case Op::Inherited:
    case Op::ChargeSteps:
    case Op::CheckStack: return std::to_string(instruction.immediate);
    default: return fmt::format("{}", fmt::join(operands, ", "));
  }
}

// Frame by frame, the slots that the guard's exit writes and where it finds them.
std::string snapshot_text(const CompiledTrace& trace, Ref guard, const RegisterFile& registers) {
  const Snapshot& snapshot = trace.ir.snapshots[trace.ir[guard].snapshot];
  std::string text;
  auto entry = snapshot.entries.begin();
  for (auto frame = snapshot.frames.begin(); frame != snapshot.frames.end(); ++frame) {
    text += (text.empty() ? "" : " | ") + describe(*frame) + ":";
    const int end = frame + 1 == snapshot.frames.end() ? INT32_MAX : frame[1].base;
    for (; entry != snapshot.entries.end() && entry->slot < end; ++entry) {
      if (trace.ir[entry->value].is_constant() &&
          entry->slot - frame->base < int{bytecode::kHeaderSlots})
        continue;
      text += fmt::format(" {}={}", slot_name(*frame->function, entry->slot - frame->base),
                          operand_text(trace.ir, entry->value));
      const Location location = trace.allocation.at(entry->value, result_position(guard));
      if (!location.is_constant()) text += "@" + name_of(location, registers);
    }
  }
  return text;
}

}  // namespace

std::string name_of(Ref ref) {
  return fmt::format("v{}", index_of(ref));
}

std::string name_of(Location location, const RegisterFile& registers) {
  switch (location.kind) {
    case Location::Kind::General: return std::string(registers.general_names[location.index]);
    case Location::Kind::Float: return fmt::format("{}{}", registers.float_prefix, location.index);
    case Location::Kind::Spill: return fmt::format("spill{}", location.index);
    default: return "no place";
  }
}

std::string describe(const Trace& trace, Ref ref) {
  const Ir& instruction = trace[ref];
  const std::string operands = operands_text(trace, instruction);
  return fmt::format("{}{}{}{}", instruction.has(kValue) ? name_of(ref) + " = " : "",
                     info_of(instruction.op).name, operands.empty() ? "" : " ", operands);
}

std::string describe(const InlinedFrame& frame) {
  return fmt::format("line {} of {}", frame.pc->line, frame.function->name);
}

std::string describe(const Exit& exit) {
  return fmt::format("trace {}, exit {}, line {}", exit.trace->number, exit.number,
                     exit.frames.back().pc->line);
}

std::string dump_ir(const CompiledTrace& trace, const RegisterFile& registers) {
  std::string text;
  int exits = 0;
  trace.ir.for_each([&](Ref ref, const Ir& instruction) {
    if (instruction.is_constant() || instruction.op == Op::Start) return;
    const bool defines = instruction.has(kValue);
    const std::string line = fmt::format(
        "{:<8} {:<9} {}", defines ? name_of(trace.allocation[ref].home(), registers) : "",
        defines ? type_text(instruction.type) : "", describe(trace.ir, ref));
    text += instruction.has(kGuard) ? fmt::format("{:<56} exit {}, {}\n", line, exits++,
                                                  snapshot_text(trace, ref, registers))
                                    : line + "\n";
  });
  return text;
}

// A column for each few positions: `=` in a register, `-` in a spill slot.
std::string dump_intervals(const CompiledTrace& trace, const RegisterFile& registers) {
  constexpr std::size_t kColumns = 64;
  const std::size_t positions = 2 * trace.ir.code.size();
  const std::size_t scale = (positions + kColumns - 1) / kColumns;
  std::string text;
  trace.ir.for_each([&](Ref ref, const Ir& instruction) {
    if (!instruction.has(kValue) || instruction.is_constant()) return;
    const Interval& live = trace.allocation[ref];
    std::string bar(positions / scale + 1, ' ');
    if (trace.ir.loop != Ref::None) bar[operand_position(trace.ir.loop) / scale] = ':';
    for (Position position = live.start; position <= live.end; ++position) {
      bar[position / scale] = position < live.register_end ? '=' : '-';
    }
    std::string places = name_of(live.home(), registers);
    if (live.reg.is_register() && live.spill.is_spill())
      places += ", " + name_of(live.spill, registers);
    text += fmt::format("{:<5} {:>4}..{:<4} |{}| {}\n", name_of(ref), live.start, live.end, bar,
                        places);
  });
  return text;
}

}  // namespace offtrace::jit
