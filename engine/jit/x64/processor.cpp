#include "engine/jit/backend/processor.h"

#include <bit>

#include "engine/jit/x64/lowering.h"

namespace offtrace::jit::x64 {
namespace {

void lower(const LoweringJob& job) {
  x86::Assembler as(&job.code);
  Lowering(job, as).run();
}

void redirect(CodeArena& arena, const std::uint8_t* end_of_jump, const std::uint8_t* target) {
  const auto distance =
      std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::int32_t>(target - end_of_jump));
  arena.overwrite(end_of_jump - distance.size(), distance);
}

}  // namespace

const Processor& processor() {
  static const Processor kProcessor = {asmjit::Arch::kX64, register_file(), emit_thunks, lower,
                                       redirect};
  return kProcessor;
}

}  // namespace offtrace::jit::x64
