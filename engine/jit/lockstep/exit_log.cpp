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
    const Analysis& analysis = analysis_of(function);
    const bytecode::Offset offset = function.offset_of(frame->pc);
    const bytecode::Slot end = &*frame == &top ? function.slot_count : frame[1].base - frame->base;
    analysis.live.for_each(offset, [&](bytecode::Slot slot) {
      if (slot >= end || analysis.unset.has(offset, slot)) return;
      const std::uint32_t index = moment.frame + frame->base - top.base + slot;
      slots.push_back({index, digest_of(machine.stack().begin()[index])});
    });
  }
  visits.push_back({handed_over, moment, &exit, top.pc->line, first,
                    static_cast<std::uint32_t>(slots.size() - first)});
}

// Worked out afresh, since the compiler's own liveness may be what is wrong.
const ExitLog::Analysis& ExitLog::analysis_of(const bytecode::Function& function) {
  const auto known = analyses_.find(&function);
  if (known != analyses_.end()) return known->second;
  Analysis analysis = {find_live_slots(function), find_unset_temporaries(function)};
  return analyses_.emplace(&function, std::move(analysis)).first->second;
}

}  // namespace offtrace::jit
