// Loop peeling: ties the two iterations of a peeled loop together.
//
// The recording of one iteration is translated twice. The first copy runs once, and the second,
// after the Loop marker, is the loop. Whatever the second computes or checks just as the first did
// is shared with it, which hoists invariant code and guards without moving an instruction.
//
// open_loop() stands between the copies. Each slot that the first has changed, and whose value is
// known, gets a Phi of that value's type. The marker counts as writing all the memory that the
// first has written, so no load of that is forwarded into the loop. close_loop() gives each Phi its
// value from the back edge.
//
// The second copy is translated against what is known at the header. That is sound only if the same
// is known again at the back edge: each Phi has kept its type, each other known slot its value, and
// no further kind of memory was written. If not, the loop is compiled without peeling.
#include "engine/jit/translator/virtual_stack.h"

namespace offtrace::jit {

// Counted values cross the header in memory, and dead ones not at all.
void VirtualStack::settle_at_header() {
  charge_steps();
  const int variables_end = static_cast<int>(top().function->variables_end());
  for (const auto& [slot, known] : entries_) {
    if (is_borrowed(known)) flush(slot);
    if (known.state == State::Unknown || owns(slot) || is_live(slot)) continue;
    set(slot, slot < variables_end ? State::Uncounted : State::Unknown);
  }
}

void VirtualStack::open_loop() {
  settle_at_header();
  // The second iteration releases what the first one left in variables, so it may change counts
  // where the first did not.
  Memory written = builder_.writes_since(Ref::None);
  for (const auto& [slot, known] : entries_) {
    if (known.has_changed && owns(slot)) written = written | kCounts;
  }
  builder_.trace.loop = builder_.emit({.op = Op::Loop, .writes = written});
  for (const auto& [slot, known] : entries_) {
    if (!known.has_changed || known.value == Ref::None) continue;
    const Type type = builder_.type_of(known.value);
    const Ref carried =
        type <= Type::Null ? known.value : builder_.emit(Op::Phi, type, known.value);
    set(slot, is_counted(type) ? State::Stored : State::Deferred, carried);
  }
  at_loop_header_ = entries_;
}

void VirtualStack::close_loop() {
  settle_at_header();
  Trace& trace = builder_.trace;
  if ((builder_.writes_since(trace.loop) & ~trace[trace.loop].writes) != 0) {
    throw Abort{"the second iteration writes memory that the first does not"};
  }
  for (const auto& [slot, actual] : entries_) {
    const Entry assumed = find(at_loop_header_, slot);
    if (assumed.state != State::Deferred) flush(slot);
    bool holds = true;
    if (assumed.state == State::Uncounted) {
      holds = actual.state != State::Unknown && !owns(slot);
    } else if (assumed.value != Ref::None && trace[assumed.value].op == Op::Phi) {
      holds = actual.value != Ref::None && trace[actual.value].type == trace[assumed.value].type;
      trace[assumed.value].b = actual.value;
    } else if (assumed.value != Ref::None) {
      holds = actual.value == assumed.value;
    }
    if (!holds) throw Abort{"a slot changes its type in the loop"};
  }
  builder_.emit({.op = Op::LoopBack});
}

}  // namespace offtrace::jit
