// The first half of the lockstep checker: what each exit left in the frames that it rebuilt.
#pragma once

#include <unordered_map>
#include <vector>

#include "engine/jit/exits.h"
#include "engine/jit/lockstep/digest.h"

namespace offtrace::jit {

// Counts loop iterations and calls, on which compiled and interpreted code agree exactly. Between
// two of them, no frame runs an instruction twice.
using Time = std::int64_t;

inline Time time_of(const interp::Machine& machine) {
  return -machine.steps_left - machine.work_steps;
}

// A point in a run, in terms that hold for another run of the same bytecode.
struct Moment {
  Time time = 0;
  std::uint32_t frame = 0;  // its first slot, from the start of the stack
  bytecode::Offset offset = 0;

  static Moment of(const interp::Machine& machine);
  friend bool operator==(const Moment&, const Moment&) = default;
};

class ExitLog {
 public:
  struct Visit {
    Time handed_over;  // when the interpreter last called the JIT
    Moment moment;
    const Exit* exit;  // the bytecode that it points to is gone
    std::uint32_t line;
    std::uint32_t first_slot;  // in `slots`
    std::uint32_t slot_count;
  };
  struct Slot {
    std::uint32_t index;  // from the start of the stack
    Digest digest;
  };

  std::vector<Visit> visits;
  std::vector<Slot> slots;

  // The machine has just been restored from `exit`. A log that is full stays as it is.
  void add(const interp::Machine& machine, const Exit& exit, Time handed_over);

 private:
  // An exit's live slots are compared, less the unset ones. Liveness follows paths that no
  // exception really takes, so it can include temporaries that have been consumed.
  struct Analysis {
    bytecode::SlotTable live;
    bytecode::SlotTable unset;
  };
  const Analysis& analysis_of(const bytecode::Function& function);

  std::unordered_map<const bytecode::Function*, Analysis> analyses_;
};

}  // namespace offtrace::jit
