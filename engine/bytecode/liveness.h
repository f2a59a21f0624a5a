// Which slots matter at each instruction of a function. Each table describes the moment before the
// instruction runs.
//
// Both are dataflow analyses that join by union, iterated to a fixed point. Liveness runs
// backwards. Its edges include those from each instruction to its exception handler, and from
// the end of a finally block to every place that enters it. Snapshots leave out what it calls dead,
// so it may err only towards live. The search for unset temporaries runs forwards.
#pragma once

#include "engine/bytecode/slot_table.h"
#include "engine/runtime/fault_set.h"

namespace offtrace::bytecode {

// The slots that may still be read. The header, the parameters (which stack traces show) and the
// script's globals always may.
SlotTable find_live_slots(const Function& function, runtime::FaultSet faults = {});

// The temporaries that some path has not set, or has consumed. Where no path leads, there are none.
SlotTable find_unset_temporaries(const Function& function);

}  // namespace offtrace::bytecode
