#include "engine/jit/lockstep/lockstep.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/bytecode/disassembler.h"
#include "engine/jit/compiled_trace.h"

namespace offtrace::jit {
namespace {

using bytecode::Opcode;
using interp::Machine;
using runtime::Value;

// The JIT gives the program back before any of these, so no later exit can belong to this stretch.
bool ends_every_trace(const Machine& machine) {
  const bytecode::Instruction& instruction = *machine.cursor.pc;
  switch (instruction.opcode) {
    case Opcode::Throw:
    case Opcode::Exit: return true;
    case Opcode::LeaveFinally: return machine.slot(instruction.a).is(Type::Object);
    case Opcode::Return: return interp::call_site_of(machine.cursor.frame) == nullptr;
    default: return false;
  }
}

// False if the interpreter goes another way.
bool step_to(Machine& machine, const Moment& moment) {
  while (time_of(machine) != moment.time || Moment::of(machine) != moment) {
    if (time_of(machine) > moment.time || ends_every_trace(machine)) return false;
    machine.step();
  }
  return true;
}

// "$x", or "$x in caller" for a slot of an outer frame.
std::string name_slot(const Machine& machine, const Value* slot) {
  const Value* frame = machine.cursor.frame;
  while (slot < frame && interp::call_site_of(frame) != nullptr) {
    frame -= interp::call_site_of(frame)->a.index();
  }
  const bytecode::Function& function = interp::function_of(frame);
  const std::string name = slot_name(function, slot - frame);
  return frame == machine.cursor.frame ? name : fmt::format("{} in {}", name, function.name);
}

// `slot` counts from the running frame.
std::string shape_of(const Exit& exit, std::ptrdiff_t slot, const Digest& restored,
                     const Digest& expected) {
  const Trace& trace = exit.trace->ir;
  std::string source = "memory";
  for (const Snapshot::Entry& entry : trace.snapshots[trace[exit.guard].snapshot].entries) {
    if (entry.slot == exit.frames.back().base + slot) source = info_of(trace[entry.value].op).name;
  }
  return fmt::format("wrong {} from {}{}", restored.type == expected.type ? "value" : "type",
                     source, slot < 0 ? ", in an outer frame" : "");
}

}  // namespace

// A callback's exits were logged before the exit of the trace that called it.
Lockstep::Lockstep(ExitLog log) : log_(std::move(log)) {
  std::stable_sort(log_.visits.begin(), log_.visits.end(), [](const auto& left, const auto& right) {
    return left.handed_over < right.handed_over;
  });
}

Value Lockstep::on_hot(Machine& machine, const bytecode::Instruction& header) {
  const std::vector<ExitLog::Visit>& visits = log_.visits;
  header.countdown = difference_ || next_ == visits.size() ? INT32_MAX : 0;
  const Time now = time_of(machine);
  while (next_ < visits.size() && visits[next_].handed_over < now) ++next_;
  const std::size_t first = next_;
  while (next_ < visits.size() && visits[next_].handed_over == now) ++next_;

  for (const ExitLog::Visit& visit : std::span(visits).subspan(first, next_ - first)) {
    if (difference_) break;
    try {
      if (step_to(machine, visit.moment)) {
        compare(machine, visit);
      } else {
        report(visit, "the interpreter has gone another way", "wrong path");
      }
    } catch (runtime::Thrown& thrown) {
      report(visit, "the interpreter has thrown an exception", "missed exception");
      return std::move(thrown.object);
    }
  }
  return {};
}

void Lockstep::compare(const Machine& machine, const ExitLog::Visit& visit) {
  for (const auto& [index, restored] :
       std::span(log_.slots).subspan(visit.first_slot, visit.slot_count)) {
    const Value* slot = machine.stack().begin() + index;
    const Digest expected = digest_of(*slot);
    if (restored == expected) continue;
    const bool look_alike = describe(restored) == describe(expected);
    report(visit,
           fmt::format("{} is {}, the interpreter has {}", name_slot(machine, slot),
                       describe(restored), look_alike ? "other contents" : describe(expected)),
           shape_of(*visit.exit, slot - machine.cursor.frame, restored, expected));
    return;
  }
}

void Lockstep::report(const ExitLog::Visit& visit, std::string_view what, std::string_view shape) {
  if (difference_) return;
  difference_ = {fmt::format("trace {}, exit {}, line {}: {}", visit.exit->trace->number,
                             visit.exit->number, visit.line, what),
                 visit.line, std::string(shape)};
}

}  // namespace offtrace::jit
