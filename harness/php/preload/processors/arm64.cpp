#if defined(__aarch64__)

#include <csignal>

#include "harness/php/preload/processors/processor.h"

namespace offtrace::harness::php::protocol {

// brk takes all four bytes, and a zero in the last is enough to leave any instruction undefined.
const Processor& this_processor() {
  static constexpr Processor kProcessor = {
      .breakpoint_signal = SIGILL,
      .breakpoint_offset = 3,
      .return_instruction = "\xC0\x03\x5F\xD6",
      .instruction_that_stopped = [](const ucontext_t& context) -> std::uintptr_t {
        return context.uc_mcontext.pc;
      },
      .resume_at = [](ucontext_t& context,
                      std::uintptr_t instruction) { context.uc_mcontext.pc = instruction; }};
  return kProcessor;
}

}  // namespace offtrace::harness::php::protocol

#endif
