#include "engine/jit/backend/processor.h"

#include <bit>
#include <cstring>

#include "engine/jit/arm64/lowering.h"

namespace offtrace::jit::arm64 {
namespace {

void lower(const LoweringJob& job) {
  a64::Assembler as(&job.code);
  Lowering(job, as).run();
  if (as.offset() >= kShortReach) throw Abort{"the trace is too long to reach its own exits"};
}

// A conditional branch that cannot reach the target is left going to its stub. Anything else
// becomes a plain branch, which reaches the whole arena.
void redirect(CodeArena& arena, const std::uint8_t* end_of_jump, const std::uint8_t* target) {
  constexpr std::uint32_t kBranch = 0x14000000;
  constexpr std::uint32_t kLongDistance = (1U << 26) - 1;
  constexpr std::uint32_t kShortDistance = ((1U << 19) - 1) << 5;
  std::uint32_t word = 0;
  const std::uint8_t* jump = end_of_jump - sizeof word;
  std::memcpy(&word, jump, sizeof word);
  const auto words = static_cast<std::uint32_t>((target - jump) / 4);

  const bool is_on_flags = word >> 24 == 0x54;
  const bool is_on_zero = (word >> 25 & 0x3F) == 0x1A;
  if (!is_on_flags && !is_on_zero) {
    word = kBranch | (words & kLongDistance);
  } else if (target - jump < kShortReach) {  // a side trace always comes later
    word = (word & ~kShortDistance) | words << 5;
  }
  arena.overwrite(jump, std::bit_cast<std::array<std::uint8_t, sizeof word>>(word));
}

}  // namespace

const Processor& processor() {
  static const Processor kProcessor = {asmjit::Arch::kAArch64, register_file(), emit_thunks, lower,
                                       redirect};
  return kProcessor;
}

}  // namespace offtrace::jit::arm64
