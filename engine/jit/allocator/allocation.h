// Where each value of a trace lives: the contract between the allocator and the back end.
//
// An instruction reads its operands at one position and writes its result at the next, so a result
// may take the register of an operand that dies there. A guard's snapshot is read at the second
// position, since an overflow is noticed only after the result has been written.
//
// A value is in its register from its definition until `register_end`, and in its spill slot from
// then on. A value that has both is stored to the slot where it is defined.
#pragma once

#include <vector>

#include "engine/jit/compilation.h"
#include "engine/jit/ir/ir.h"
#include "engine/jit/location.h"

namespace offtrace::jit {

using Position = std::uint32_t;

constexpr Position operand_position(Ref ref) {
  return 2 * index_of(ref);
}
constexpr Position result_position(Ref ref) {
  return 2 * index_of(ref) + 1;
}

struct Interval {
  Position start = 0;
  Position end = 0;  // the last position that needs it; 0 if it needs no place at all
  Position register_end = 0;
  Location reg;
  Location spill;

  Location home() const { return reg.is_register() ? reg : spill; }
};

struct Move {
  Location to;
  Location from;
  Ref value = Ref::None;  // gives the bits, if it comes from a constant
};

// Moves that happen all at once.
using ParallelMove = std::vector<Move>;

struct Allocation {
  std::vector<Interval> intervals;  // by Ref
  ParallelMove at_start;            // from the parent's exit to the Inherited values
  ParallelMove at_loop;             // into the Phis
  ParallelMove at_loop_back;

  const Interval& operator[](Ref ref) const { return intervals[index_of(ref)]; }
  Location at(Ref ref, Position position) const {
    const Interval& interval = (*this)[ref];
    return position < interval.register_end ? interval.reg : interval.spill;
  }
  // The registers that hold a value across the call at `ref`, and that it would destroy.
  std::vector<Location> saved_across(Ref ref, const RegisterFile& registers) const;
};

// linear_scan.cpp. `inherited` says where the parent left each entry of its snapshot. Throws Abort
// if the trace needs too many spill slots.
Allocation allocate(Compilation& compilation, const Trace& trace, const RegisterFile& registers,
                    std::span<const Location> inherited);

// parallel_move.cpp. Orders the moves so that none overwrites what a later one reads. `spare` is a
// register that holds no value, through which cycles are broken.
std::vector<Move> sequence(Compilation& compilation, ParallelMove moves, Location spare);

// checker.cpp. Runs the trace symbolically, and throws runtime::Stop (CheckFailed) if an operand or
// a snapshot would not find its value where the allocation says.
void check_allocation(const Trace& trace, const Allocation& allocation,
                      const RegisterFile& registers, std::span<const Location> inherited);

}  // namespace offtrace::jit
