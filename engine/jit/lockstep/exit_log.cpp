#include "engine/jit/lockstep/exit_log.h"

#include "engine/bytecode/liveness.h"
#include "engine/jit/compiled_trace.h"

namespace offtrace::jit {
namespace {

constexpr std::size_t kMaxSlots = 1 << 21;

}  // namespace

Moment Moment::of(const interp::Machine& machine) {
  const interp::Cursor& cursor = machine.cursor;
  return {time_of(machine), static_cast<std::uint32_t>(cursor.frame - machine.stack().begin()),
          interp::function_of(cursor.frame).offset_of(cursor.pc)};
}

void ExitLog::add(const interp::Machine& machine, const Exit& exit, Time handed_over) {
  if (slots.size() > kMaxSlots) return;
  const InlinedFrame& top = exit.frames.back();
  const Moment moment = Moment::of(machine);
  const auto first = static_cast<std::uint32_t>(slots.size());
  for (auto frame = exit.frames.begin(); frame != exit.frames.end(); ++frame) {
    const bytecode::Function& function = *frame->function;
    const bytecode::SlotTable& compared = slots_to_compare(function);
    const bytecode::Slot end = &*frame == &top ? function.slot_count : frame[1].base - frame->base;
    for (bytecode::Slot slot = 0; slot < end; ++slot) {
      if (!compared.has(function.offset_of(frame->pc), slot)) continue;
      const std::uint32_t index = moment.frame + frame->base - top.base + slot;
      slots.push_back({index, digest_of(machine.stack().begin()[index])});
    }
  }
  visits.push_back({handed_over, moment, &exit, top.pc->line, first,
                    static_cast<std::uint32_t>(slots.size() - first)});
}

// Worked out afresh, since the compiler's own liveness may be what is wrong. Liveness follows paths
// that no exception really takes, so it can include temporaries that have been consumed.
const bytecode::SlotTable& ExitLog::slots_to_compare(const bytecode::Function& function) {
  const auto known = slots_to_compare_.find(&function);
  if (known != slots_to_compare_.end()) return known->second;
  bytecode::SlotTable table = find_live_slots(function);
  bytecode::SlotTable readable = find_readable_slots(function);
  for (bytecode::Offset offset = 0; offset < function.code.size(); ++offset) {
    for (std::size_t word = 0; word < table.words(); ++word)
      table[offset][word] &= readable[offset][word];
  }
  return slots_to_compare_.emplace(&function, std::move(table)).first->second;
}

}  // namespace offtrace::jit
