// In the order of a trace's life: counting, recording, running, leaving, and growing side traces.
#include "engine/jit/jit.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/jit/dump.h"

namespace offtrace::jit {
namespace {

using bytecode::Instruction;
using bytecode::Opcode;
using interp::Machine;

// After this many failures, an anchor or an exit is blacklisted.
constexpr int kMaxAttempts = 6;
// A site that keeps seeing new types gets no more side traces than this, one behind the other.
constexpr int kMaxVariants = 8;
constexpr std::int32_t kNever = INT32_MAX;

int count_variants(const Exit& exit) {
  int variants = 0;
  for (const Exit* earlier = exit.trace->parent;
       earlier != nullptr && earlier->frames.back().pc == exit.frames.back().pc;
       earlier = earlier->trace->parent) {
    ++variants;
  }
  return variants;
}

bool loops_by_way_of(const Recording& recording, const Exit& exit) {
  return recording.end == Recording::End::Loop &&
         std::ranges::any_of(recording.steps, [&](const Step& step) {
           return step.next == exit.frames.back().pc && is_jump(step.pc->opcode) &&
                  step.pc->opcode != Opcode::Jump;
         });
}

}  // namespace

// A short callback costs little more than this, so its way through here is straight.
runtime::Value Jit::on_hot(Machine& machine, const Instruction& header) {
  const auto* anchor = static_cast<const Anchor*>(header.cache.value);
  const Time outer = std::exchange(handed_over_, time_of(machine));
  Stand stand = anchor != nullptr && anchor->code != nullptr ? run_trace(machine, *anchor)
                                                             : first_stand(header);
  if (stand.anchor != nullptr) go_on_from(machine, stand);
  handed_over_ = outer;
  return std::move(stand.outcome);
}

Jit::Stand Jit::first_stand(const Instruction& header) {
  const bool is_new = header.cache.value == nullptr;
  Anchor& anchor = anchor_at(header);
  if (is_new) --header.countdown;
  return {&anchor};
}

// Runs and grows traces until the program stands where there is none.
[[gnu::noinline]] void Jit::go_on_from(Machine& machine, Stand& stand) {
  while (stand.anchor != nullptr) {
    Anchor& anchor = *stand.anchor;
    if (anchor.code != nullptr) {
      stand = run_trace(machine, anchor);
    } else if (anchor.marker->countdown <= 0) {
      stand = grow_root_trace(machine, anchor);
    } else {
      break;
    }
  }
}

Anchor& Jit::anchor_at(const Instruction& marker) {
  if (marker.cache.value == nullptr) {
    const Anchor& anchor = anchors_.emplace_back(Anchor{.marker = &marker});
    marker.cache.value = &anchor;
    marker.countdown = threshold_of(anchor);
  }
  return *const_cast<Anchor*>(static_cast<const Anchor*>(marker.cache.value));
}

int Jit::threshold_of(const Anchor& anchor) const {
  const Settings& settings = compilation_.settings;
  const int threshold =
      anchor.marker->opcode == Opcode::LoopHeader ? settings.hot_loop : settings.hot_func;
  return threshold == 0 || anchor.attempts >= kMaxAttempts ? kNever : threshold;
}

// Counts an arrival that the interpreter has not seen.
Jit::Stand Jit::arrive_at(const Instruction* marker) {
  if (marker == nullptr) return {};
  Anchor& anchor = anchor_at(*marker);
  --marker->countdown;
  return {&anchor};
}

// A callback can get hot in the middle of a recording.
bool Jit::may_record() const {
  return !is_recording_ &&
         compiler_.trace_count() < static_cast<std::size_t>(compilation_.settings.max_traces);
}

Jit::Stand Jit::grow_root_trace(Machine& machine, Anchor& anchor) {
  Stand after;
  anchor.marker->countdown = threshold_of(anchor);
  if (!may_record() || anchor.marker->countdown == kNever) return after;
  const TraceStart start{
      {{0, &interp::function_of(machine.cursor.frame), anchor.start()}}, nullptr, &anchor};
  if (const void* code = record_and_compile(machine, start, after)) {
    ++statistics_.root_traces;
    anchor.code = code;
    anchor.marker->countdown = 0;
  } else {
    // The next try is soon, and out of step with a loop that always ends at the same count.
    anchor.marker->countdown = ++anchor.attempts < kMaxAttempts ? anchor.attempts : kNever;
  }
  return after;
}

const void* Jit::record_and_compile(Machine& machine, const TraceStart& start, Stand& after) {
  is_recording_ = true;  // only the end of the run can leave this set
  Recording recording = record(machine, compilation_, start.frames, start.anchor);
  is_recording_ = false;
  after = arrive_at(recording.link);
  after.outcome = std::move(recording.thrown);
  try {
    if (recording.end == Recording::End::LeftLoop) throw Abort{"the loop ended"};
    if (start.path != nullptr && !loops_by_way_of(recording, *start.path))
      throw Abort{"the next iteration went another way"};
    const Anchor* link = recording.end == Recording::End::Return ? &native_code_ : after.anchor;
    if (recording.steps.empty() && link == nullptr) throw Abort{"it would end where it starts"};
    return compiler_.compile(machine, start, recording, link);
  } catch (const Abort& abort) {
    ++statistics_.aborted_traces;
    if (compilation_.dumps.any()) {
      compilation_.dumps.write(
          fmt::format("== no trace from {}: {}\n", describe(start.frames.back()), abort.reason));
    }
    return nullptr;
  }
}

[[gnu::always_inline]] inline Jit::Stand Jit::run_trace(Machine& machine, const Anchor& anchor) {
  anchor.marker->countdown = 0;
  NativeState state;
  state.steps_left = machine.steps_left;
  state.stack_limit = machine.stack().limit();
  state.guards_until_forced_exit = guards_until_forced_exit_;
  state.machine = &machine;
  state.failure = &failure_;
  ++statistics_.entries;
  const ExitId id = compiler_.backend().run(state, machine.cursor.frame, anchor.code);
  ++statistics_.exits;
  machine.steps_left = state.steps_left;
  guards_until_forced_exit_ = state.guards_until_forced_exit;
  if (id.trace != 0) return take_exit(machine, compiler_.exit(id), state);
  if (state.link == &native_code_) {
    machine.cursor = {};
    return {.outcome = std::move(state.frame[bytecode::kCalleeSlot])};
  }
  machine.cursor = {state.frame, state.link->start()};
  return arrive_at(state.link->marker);
}

Jit::Stand Jit::take_exit(Machine& machine, Exit& exit, const NativeState& state) {
  if (compilation_.dumps.exits)
    compilation_.dumps.write(fmt::format("left by {}\n", describe(exit)));
  machine.cursor = restore(exit, state);
  machine.steps_left -= exit.steps;
  if (exit.is_failure) {
    Failure failure = std::exchange(failure_, {});
    machine.cursor = failure.cursor.value_or(machine.cursor);
    if (failure.stop) std::rethrow_exception(failure.stop);
    return {.outcome = std::move(failure.thrown)};
  }
  if (compilation_.checkers) poison_dead_temporaries(compilation_, exit, state);
  if (compilation_.checkers || compilation_.settings.lockstep != 0)
    exit_log_.add(machine, exit, handed_over_);
  if (machine.steps_left < 0) return {};
  if (exit.guard == exit.trace->ir.review) return review(machine, *exit.trace);
  if (exit.countdown <= 0 || --exit.countdown > 0) return {};
  return grow_side_trace(machine, exit);
}

Jit::Stand Jit::grow_side_trace(Machine& machine, Exit& exit) {
  Stand after;
  if (count_variants(exit) >= kMaxVariants) return after;
  if (may_record() && record_and_compile(machine, {exit.frames, &exit}, after) != nullptr) {
    ++statistics_.side_traces;
    schedule_review(machine, exit);
  } else if (++exit.attempts < kMaxAttempts) {
    exit.countdown = compilation_.settings.hot_side_exit;
  }
  return after;
}

}  // namespace offtrace::jit
