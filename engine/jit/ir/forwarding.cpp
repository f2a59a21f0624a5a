// Reuses what an earlier load, check or store of the same memory had.
//
// The search goes backwards and stops at anything that may have written there. The Loop marker
// counts as writing whatever the loop writes.
#include "engine/jit/ir/builder.h"

namespace offtrace::jit {
namespace {

enum Rule : unsigned { kFromLoad, kFromStore };

bool is_store(const Ir& instruction) {
  return instruction.op == Op::Store || instruction.op == Op::StorePayload;
}

bool is_of_properties(Memory memory) {
  return (memory & ~(kProperties | tags_of(kProperties))) == 0;
}

bool cannot_overlap(const Trace& trace, const Ir& store, const Ir& load) {
  if (store.a == load.a) return store.immediate != load.immediate;
  const Ir& stored_at = trace[store.a];
  const Ir& loaded_at = trace[load.a];
  if (stored_at.is_constant() && loaded_at.is_constant()) {
    return stored_at.immediate + store.immediate != loaded_at.immediate + load.immediate;
  }
  // Two objects may be one, but different slots of it are still different.
  return is_of_properties(store.writes) && is_of_properties(load.reads) &&
         store.immediate != load.immediate;
}

}  // namespace

Builder::Replacement Builder::forward(const Ir& instruction) {
  const auto allowed = [&](Rule rule) {
    return compilation_.allow(Pass::Forward, static_cast<unsigned>(instruction.op) << 8 | rule);
  };
  const std::size_t operands = index_of(std::max(instruction.a, instruction.b));
  for (std::size_t index = trace.code.size() - 1; index > operands; --index) {
    Ir& earlier = trace.code[index];
    const bool same_place =
        earlier.a == instruction.a && earlier.immediate == instruction.immediate;
    if (same_place && earlier.op == instruction.op && earlier.b == instruction.b &&
        earlier.type == instruction.type) {
      if (!allowed(kFromLoad)) break;
      earlier.was_shared = true;
      return Ref{static_cast<std::uint32_t>(index)};
    }
    if ((earlier.writes & instruction.reads) == 0) continue;
    if (!is_store(earlier)) break;
    if (cannot_overlap(trace, earlier, instruction)) continue;
    if (!same_place) break;
    const Type stored = type_of(earlier.b);
    const bool answers = instruction.op == Op::CheckUncounted ? !runtime::is_counted(stored)
                                                              : stored == instruction.type;
    if (answers && allowed(kFromStore)) return instruction.op == Op::Load ? earlier.b : Ref::None;
    break;
  }
  return std::nullopt;
}

}  // namespace offtrace::jit
