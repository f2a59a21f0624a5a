#include "engine/jit/lockstep/exit_log.h"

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
    const bytecode::Liveness& liveness = liveness_.try_emplace(&function, function).first->second;
    const bytecode::Slot end = &*frame == &top ? function.slot_count : frame[1].base - frame->base;
    for (bytecode::Slot slot = 0; slot < end; ++slot) {
      if (!liveness.is_live(function.offset_of(frame->pc), slot)) continue;
      const std::uint32_t index = moment.frame + frame->base - top.base + slot;
      slots.push_back({index, digest_of(machine.stack().begin()[index])});
    }
  }
  visits.push_back({handed_over, moment, exit.trace->number, exit.number, top.pc->line, first,
                    static_cast<std::uint32_t>(slots.size() - first)});
}

}  // namespace offtrace::jit
