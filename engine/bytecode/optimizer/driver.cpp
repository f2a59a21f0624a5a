// Runs the passes over each function until they find nothing more.
#include <array>

#include "engine/bytecode/optimizer.h"
#include "engine/bytecode/optimizer/passes.h"
#include "engine/bytecode/verifier.h"

namespace offtrace::bytecode {
namespace {

struct Pass {
  std::string_view name;
  bool (*run)(const PassInput&);
};

constexpr Pass kPasses[] = {
    {"propagation", propagate_values},
    {"jump threading", thread_jumps},
    {"dead temporaries", remove_dead_temporaries},
    {"unreachable code", remove_unreachable_code},
};

// A folded branch merges blocks, which lets the next round propagate further. Later rounds seldom
// find anything.
constexpr int kMaxRounds = 4;

}  // namespace

void optimize(Program& program, runtime::FaultSet faults, bool verify_passes) {
  for (Function& function : program.functions) {
    bool changed = !function.code.empty();
    for (int round = 0; round < kMaxRounds && std::exchange(changed, false); ++round) {
      for (const Pass& pass : kPasses) {
        if (!pass.run({program, function, faults})) continue;
        changed = true;
        if (verify_passes) verify(program, function, pass.name);
      }
    }
  }
}

}  // namespace offtrace::bytecode
