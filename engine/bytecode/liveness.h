// Which slots matter at each instruction of a function. Each table describes the moment before the
// instruction runs.
//
// Both are bit-vector dataflow analyses, iterated to a fixed point. Liveness runs backwards and
// joins by union. Its edges include those from each instruction to its exception handler, and from
// the end of a finally block to every place that enters it. Snapshots leave out what it calls dead,
// so it may err only towards live. Readability is definite assignment: it runs forwards and joins
// by intersection.
#pragma once

#include "engine/bytecode/slot_table.h"
#include "engine/runtime/fault_set.h"

namespace offtrace::bytecode {

// The slots that may still be read. The header, the parameters (which stack traces show) and the
// script's globals always may.
SlotTable find_live_slots(const Function& function, runtime::FaultSet faults = {});

// The variables, and the temporaries that every path has set and not yet consumed. Where no path
// leads, that is every slot.
SlotTable find_readable_slots(const Function& function);

}  // namespace offtrace::bytecode
