// Reuses what an earlier load, check or store of the same memory had.
//
// The search goes backwards and stops at anything that may have written there. The Loop marker
// counts as writing whatever the loop writes.
#include "engine/jit/ir/builder.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

bool is_of_properties(Memory memory) {
  return (memory & ~all_of(kProperties)) == 0;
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
  const auto allowed = [&](std::string_view rule) {
    return compilation_.allow(Pass::Forward, instruction.op, rule);
  };
  const std::size_t operands = index_of(std::max(instruction.a, instruction.b));
  for (std::size_t index = trace.code.size() - 1; index > operands; --index) {
    Ir& earlier = trace.code[index];
    const bool same_place =
        earlier.a == instruction.a && earlier.immediate == instruction.immediate;
    if (same_place && earlier.op == instruction.op && earlier.b == instruction.b &&
        earlier.type == instruction.type) {
      if (!allowed("from a load")) break;
      earlier.was_shared = true;
      return Ref{static_cast<std::uint32_t>(index)};
    }
    if ((earlier.writes & instruction.reads) == 0) continue;
    if ((earlier.op == Op::Call || earlier.op == Op::Store32) && instruction.op == Op::Load32 &&
        instruction.immediate == runtime::Array::kSizeOffset && compilation_.has(Fault::StaleCount))
      continue;
    if (!earlier.is_store()) break;
    if (cannot_overlap(trace, earlier, instruction)) continue;
    if (!same_place && is_of_properties(earlier.writes) && compilation_.has(Fault::AliasedObjects))
      continue;
    if (!same_place && instruction.reads == kLoneCells && instruction.type == Type::Float &&
        compilation_.has(Fault::AliasedReferences))
      continue;
    if (!same_place) break;
    const Type stored = type_of(earlier.b);
    const bool answers = instruction.op == Op::CheckUncounted ? !runtime::is_counted(stored)
                                                              : stored == instruction.type;
    if (answers && allowed("from a store"))
      return instruction.op == Op::Load ? earlier.b : Ref::None;
    break;
  }
  return std::nullopt;
}

}  // namespace offtrace::jit
