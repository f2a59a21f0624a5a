// Linear-scan register allocation over the general and the float registers.
//
// A trace is SSA in one straight line, so each value has one live interval without holes, from its
// definition to its last use. A value from before the loop that the loop uses is an invariant, and
// lives to the end of the trace, since every iteration needs it again. Constants get no interval:
// the back end makes them again where they are used.
//
//  1. Intervals take registers in order of their starts. A free register that saves a move is
//     preferred, and then one that survives calls just if the interval spans a call.
//  2. If none is free, the value whose next use is furthest off gives way (Belady's rule). That may
//     be the new value itself. Any other is split there, and lives on in a spill slot. A snapshot
//     keeps a value alive but is no use in this sense: an exit reads a slot as easily.
//  3. Spill slots are handed out by a second scan. A spilled value is stored where it is defined,
//     so it occupies its slot for its whole interval, and a split needs no code.
//  4. Phis, and the values that a side trace inherits, arrive by parallel moves.
//
// A value never returns to a register. An invariant is in one place for the whole loop, so the back
// edge has only Phis to move. allocation.h has the contract with the back end.
#include <algorithm>

#include "engine/jit/allocator/allocation.h"
#include "engine/jit/native_state.h"
#include "engine/runtime/faults.h"
#include "support/random.h"

namespace offtrace::jit {
namespace {

constexpr Position kNever = ~Position{0};

class LinearScan {
 public:
  LinearScan(Compilation& compilation, const Trace& trace, const RegisterFile& registers,
             std::span<const Location> inherited)
      : compilation_(compilation),
        trace_(trace),
        registers_(registers),
        inherited_(inherited),
        loop_(trace.loop == Ref::None ? kNever : operand_position(trace.loop)),
        last_(2 * (trace.code.size() - 1)),
        phi_of_(trace.code.size()),
        random_(compilation.settings.shuffle_registers + trace.code.size()) {
    result_.intervals.resize(trace.code.size());
    values_.reserve(trace.code.size());
    uses_.reserve(2 * trace.code.size());
    free_.reserve(kRegistersPerClass);
  }

  Allocation run() {
    build_intervals();
    for (const Ref ref : values_) assign_register(ref);
    assign_spill_slots();
    collect_moves();
    return std::move(result_);
  }

 private:
  struct Use {
    Ref value;
    Position position;
    auto operator<=>(const Use&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  Interval& interval(Ref ref) { return result_.intervals[index_of(ref)]; }
  bool is_invariant(const Interval& live) const { return live.start < loop_ && live.end > loop_; }

  void extend(Ref ref, Position position, bool by_snapshot = false) {
    if (trace_[ref].is_constant()) return;
    // What the loop takes from before it is needed again on every iteration.
    const bool is_needed_again = position > loop_ && ref < trace_.loop &&
                                 !(by_snapshot && compilation_.has(Fault::SnapshotOnlyInvariant));
    interval(ref).end = std::max(interval(ref).end, is_needed_again ? last_ + 1 : position);
  }

  void use(Ref ref, Position position) {
    extend(ref, position);
    if (!trace_[ref].is_constant()) uses_.push_back({ref, position});
  }

  void build_intervals() {
    trace_.for_each([&](Ref ref, const Ir& instruction) {
      if (instruction.op == Op::Phi) {
        use(instruction.a, loop_);
        use(instruction.b, last_);
        phi_of_[index_of(instruction.b)] = ref;
      } else {
        for_each_operand(instruction, [&](Ref operand) { use(operand, operand_position(ref)); });
      }
      if (instruction.has(kGuard)) {
        for (const Snapshot::Entry& entry : trace_.snapshots[instruction.snapshot].entries) {
          extend(entry.value, result_position(ref), true);
        }
      }
      if (instruction.is_call()) calls_.push_back(operand_position(ref));
      if (!instruction.has(kValue) || instruction.is_constant()) return;
      // Inherited values all arrive together, and so do Phis.
      Position start = result_position(ref);
      if (instruction.op == Op::Inherited) start = result_position(Ref::None);
      if (instruction.op == Op::Phi) start = loop_ + 1;
      interval(ref).start = start;
      interval(ref).end = std::max(interval(ref).end, start);
      values_.push_back(ref);
    });
    std::sort(uses_.begin(), uses_.end());
  }

  Position next_use(Ref ref, Position from) {
    const auto first_from = [&](Position position) {
      const auto found = std::lower_bound(uses_.begin(), uses_.end(), Use{ref, position});
      return found != uses_.end() && found->value == ref ? found->position : kNever;
    };
    const Position next = first_from(from);
    if (next != kNever || from < loop_ || !is_invariant(interval(ref))) return next;
    const Position in_next_iteration = first_from(loop_ + 1);
    return in_next_iteration == kNever ? kNever : last_ + in_next_iteration - loop_;
  }

  // The registers that would save a move, best first.
  std::array<Location, 3> hints_for(Ref ref) {
    const Ir& instruction = trace_[ref];
    if (instruction.op == Op::Inherited) return {inherited_[instruction.immediate]};
    const Ref phi = phi_of_[index_of(ref)];
    const Location of_phi = phi != Ref::None && phi < ref ? interval(phi).reg : Location();
    if (instruction.op == Op::Select)
      return {of_phi, interval(instruction.d).reg, interval(instruction.c).reg};
    return {of_phi, interval(instruction.a).reg,
            instruction.has(kCommutes) ? interval(instruction.b).reg : Location()};
  }

  void assign_register(Ref ref) {
    Interval& current = interval(ref);
    const bool is_float = trace_[ref].type == Type::Float;
    const Location::Kind kind = is_float ? Location::Kind::Float : Location::Kind::General;
    std::span<const std::uint16_t> usable = is_float ? registers_.floats : registers_.general;
    usable = usable.first(std::min<std::size_t>(usable.size(), compilation_.settings.registers));
    std::array<Ref, kRegistersPerClass>& holders = holders_[is_float ? 1 : 0];

    free_.clear();
    for (const std::uint16_t index : usable) {
      if (holders[index] == Ref::None || interval(holders[index]).end < current.start) {
        free_.push_back({kind, index});
      }
    }
    if (free_.empty()) {
      const auto by_next_use = [&](std::uint16_t left, std::uint16_t right) {
        return next_use(holders[left], current.start) < next_use(holders[right], current.start);
      };
      const std::uint16_t index = *std::max_element(usable.begin(), usable.end(), by_next_use);
      if (next_use(holders[index], current.start) <= next_use(ref, current.start)) return;
      evict(holders[index], ref);
      free_.push_back({kind, index});
    }
    current.reg = choose(ref);
    current.register_end = current.end + 1;
    holders[current.reg.index] = ref;
  }

  Location choose(Ref ref) {
    if (compilation_.settings.shuffle_registers != 0) return free_[random_.below(free_.size())];
    const Interval& current = interval(ref);
    const auto next_call = std::lower_bound(calls_.begin(), calls_.end(), current.start);
    const bool spans_call = next_call != calls_.end() && *next_call < current.end;
    for (const Location hint : hints_for(ref)) {
      if (std::find(free_.begin(), free_.end(), hint) != free_.end()) return hint;
    }
    const auto suits = [&](Location reg) { return registers_.survives_calls(reg) == spans_call; };
    const auto suited = std::find_if(free_.begin(), free_.end(), suits);
    return suited != free_.end() ? *suited : free_.front();
  }

  // An invariant that loses its register in the loop has lost it for the next iteration too.
  void evict(Ref ref, Ref successor) {
    Interval& victim = interval(ref);
    const Position position = interval(successor).start;
    const bool for_whole_loop =
        position > loop_ && is_invariant(victim) &&
        !(trace_[successor].is_call() && compilation_.has(Fault::EvictedInvariant));
    compilation_.note(Feature::Eviction, trace_[successor].is_call(),
                      position > loop_ && is_invariant(victim));
    victim.register_end = for_whole_loop ? loop_ + 1 : position;
    if (victim.register_end <= victim.start) victim.reg = {};
  }

  void assign_spill_slots() {
    std::vector<Position> busy_until;
    for (const Ref ref : values_) {
      Interval& live = interval(ref);
      if (live.register_end > live.end) continue;
      const Position needed_from =
          trace_[ref].type == Type::Float && compilation_.has(Fault::SpillSlotReuse)
              ? std::max(live.start, live.register_end)
              : live.start;
      const auto free = std::find_if(busy_until.begin(), busy_until.end(),
                                     [&](Position end) { return end < needed_from; });
      const std::size_t slot = free - busy_until.begin();
      compilation_.note(Feature::Spill, trace_[ref].op, live.reg.kind, is_invariant(live),
                        free != busy_until.end());
      compilation_.note(Feature::Spill, live.reg.kind, free != busy_until.end());
      if (slot == kMaxSpillSlots) throw Abort{"too many spill slots"};
      busy_until.resize(std::max(busy_until.size(), slot + 1));
      busy_until[slot] = live.end;
      live.spill = {Location::Kind::Spill, static_cast<std::uint16_t>(slot)};
    }
  }

  void collect_moves() {
    for (const Ref ref : values_) {
      const Ir& instruction = trace_[ref];
      const Location home = interval(ref).home();
      if (instruction.op == Op::Inherited) {
        result_.at_start.push_back({home, inherited_[instruction.immediate], ref});
      } else if (instruction.op == Op::Phi) {
        result_.at_loop.push_back({home, result_.at(instruction.a, loop_), instruction.a});
        result_.at_loop_back.push_back({home, result_.at(instruction.b, last_), instruction.b});
      }
    }
  }

  Compilation& compilation_;
  const Trace& trace_;
  const RegisterFile& registers_;
  std::span<const Location> inherited_;
  const Position loop_;
  const Position last_;

  std::vector<Ref> values_;  // that need a place, in order of their starts
  std::vector<Use> uses_;
  std::vector<Position> calls_;
  std::vector<Ref> phi_of_;  // the Phi that each value goes round into
  std::array<std::array<Ref, kRegistersPerClass>, 2> holders_{};
  std::vector<Location> free_;
  support::Random random_;
  Allocation result_;
};

}  // namespace

std::vector<Location> Allocation::saved_across(Ref ref, const RegisterFile& registers) const {
  std::vector<Location> saved;
  for (const Interval& live : intervals) {
    if (live.start < operand_position(ref) && live.register_end > result_position(ref) &&
        !registers.survives_calls(live.reg)) {
      saved.push_back(live.reg);
    }
  }
  return saved;
}

Allocation allocate(Compilation& compilation, const Trace& trace, const RegisterFile& registers,
                    std::span<const Location> inherited) {
  return LinearScan(compilation, trace, registers, inherited).run();
}

}  // namespace offtrace::jit
