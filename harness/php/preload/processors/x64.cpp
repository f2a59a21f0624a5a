#if defined(__x86_64__)

#include <csignal>

#include "harness/php/preload/processors/processor.h"

namespace offtrace::harness::php::protocol {

// int3 has been executed by the time that its signal comes.
const Processor& this_processor() {
  static constexpr Processor kProcessor = {
      .breakpoint_signal = SIGTRAP,
      .breakpoint_offset = 0,
      .return_instruction = "\xC3",
      .instruction_that_stopped = [](const ucontext_t& context) -> std::uintptr_t {
        return context.uc_mcontext.gregs[REG_RIP] - 1;
      },
      .resume_at =
          [](ucontext_t& context, std::uintptr_t instruction) {
            context.uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(instruction);
          }};
  return kProcessor;
}

}  // namespace offtrace::harness::php::protocol

#endif
