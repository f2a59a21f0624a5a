// A checker for register allocation, by symbolic execution.
//
// It runs the trace on a machine whose registers and spill slots hold the names of SSA values. A
// definition writes its name to its locations, and wipes the copies from an earlier iteration. A
// call wipes each register that is neither preserved nor saved. Every operand, source of a move and
// snapshot entry must find its own name where the allocation says that it is. The loop's body runs
// twice, since only the second run sees what the first has overwritten.
//
// It shares no logic with the allocator, and asks the allocation only what the back end asks. It
// takes a parallel move as happening at once, so it does not check the order that sequence() gives.
#include <fmt/core.h>

#include <algorithm>

#include "engine/jit/allocator/allocation.h"
#include "engine/jit/dump.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit {
namespace {

class Checker {
 public:
  Checker(const Trace& trace, const Allocation& allocation, const RegisterFile& registers)
      : trace_(trace), allocation_(allocation), registers_(registers) {}

  void run(std::span<const Location> inherited) {
    trace_.for_each([&](Ref ref, const Ir& instruction) {
      if (instruction.op == Op::Inherited) content(inherited[instruction.immediate]) = ref;
    });
    trace_.for_each([&](Ref ref, const Ir&) { step(ref); });
    // A second time round shows whether the loop leaves its invariants where it found them.
    trace_.for_each([&](Ref ref, const Ir&) {
      if (trace_.loop != Ref::None && ref > trace_.loop) step(ref);
    });
  }

 private:
  Ref& content(Location location) {
    if (!location.is_spill())
      return (location.kind == Location::Kind::Float ? floats_ : general_)[location.index];
    spills_in_use_ = std::max<std::size_t>(spills_in_use_, location.index + 1);
    return spills_[location.index];
  }

  void expect(Ref user, std::string_view what, Ref value, Location location) {
    if (trace_[value].is_constant() ? location.is_constant()
                                    : !location.is_constant() && content(location) == value) {
      return;
    }
    const Ref found = location.is_constant() ? Ref::None : content(location);
    runtime::fail_check(fmt::format(
        "allocation checker: {} of {} ({}) looks for {} in {}, which holds {}", what,
        info_of(trace_[user].op).name, name_of(user), name_of(value), name_of(location, registers_),
        found == Ref::None ? "nothing" : name_of(found)));
  }

  // Copies from an earlier iteration are no longer this value.
  void define(Ref ref, Location location) {
    for (const std::span<Ref> file : {std::span<Ref>(general_), std::span<Ref>(floats_),
                                      std::span<Ref>(spills_.data(), spills_in_use_)}) {
      std::replace(file.begin(), file.end(), ref, Ref::None);
    }
    content(location) = ref;
  }

  // Each value that `op` defines must be moved to its home from where `operand` of it is.
  void arrive(Ref at, const ParallelMove& moves, Op op, Ref Ir::*operand) {
    std::vector<Ref> arrived;
    trace_.for_each([&](Ref ref, const Ir& instruction) {
      if (instruction.op != op) return;
      const auto move = std::find_if(moves.begin(), moves.end(), [&](const Move& candidate) {
        return candidate.to == allocation_[ref].home();
      });
      expect(at, "a move", operand != nullptr ? instruction.*operand : ref,
             move != moves.end() ? move->from : Location());
      arrived.push_back(ref);
    });
    for (const Ref ref : arrived) define(ref, allocation_[ref].home());
  }

  void step(Ref ref) {
    const Ir& instruction = trace_[ref];
    if (instruction.op == Op::Start)
      return arrive(ref, allocation_.at_start, Op::Inherited, nullptr);
    if (instruction.op == Op::Loop) return arrive(ref, allocation_.at_loop, Op::Phi, &Ir::a);
    if (instruction.op == Op::LoopBack)
      return arrive(ref, allocation_.at_loop_back, Op::Phi, &Ir::b);
    const bool has_arrived = instruction.op == Op::Phi || instruction.op == Op::Inherited;
    if (!has_arrived) {
      for_each_operand(instruction, [&](Ref operand) {
        expect(ref, "an operand", operand, allocation_.at(operand, operand_position(ref)));
      });
    }
    if (instruction.is_call()) destroy_unsaved(allocation_.saved_across(ref, registers_));

    const bool defines = instruction.has(kValue) && !instruction.is_constant();
    const Interval& interval = allocation_[ref];
    if (defines && has_arrived) expect(ref, "the spill", ref, interval.home());
    if (defines && !has_arrived) define(ref, interval.home());
    if (defines && interval.spill.is_spill()) content(interval.spill) = ref;
    if (!instruction.has(kGuard)) return;
    for (const Snapshot::Entry& entry : trace_.snapshots[instruction.snapshot].entries) {
      expect(ref, "the snapshot", entry.value, allocation_.at(entry.value, result_position(ref)));
    }
  }

  void destroy_unsaved(const std::vector<Location>& saved) {
    for (const Location::Kind kind : {Location::Kind::General, Location::Kind::Float}) {
      for (std::uint16_t index = 0; index < kRegistersPerClass; ++index) {
        const Location reg{kind, index};
        if (!registers_.survives_calls(reg) &&
            std::find(saved.begin(), saved.end(), reg) == saved.end()) {
          content(reg) = Ref::None;
        }
      }
    }
  }

  const Trace& trace_;
  const Allocation& allocation_;
  const RegisterFile& registers_;
  std::array<Ref, kRegistersPerClass> general_{};
  std::array<Ref, kRegistersPerClass> floats_{};
  std::array<Ref, kMaxSpillSlots> spills_{};
  std::size_t spills_in_use_ = 0;
};

}  // namespace

void check_allocation(const Trace& trace, const Allocation& allocation,
                      const RegisterFile& registers, std::span<const Location> inherited) {
  Checker(trace, allocation, registers).run(inherited);
}

}  // namespace offtrace::jit
