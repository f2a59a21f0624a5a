// What the library has to know of the processor that it runs on. Each has a file, of which all but
// one compile to nothing.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace offtrace::harness::php::protocol {

struct Processor {
  int breakpoint_signal;
  std::size_t breakpoint_offset;  // of the byte that is replaced, in its instruction
  std::string_view return_instruction;

  // For the handler of that signal.
  std::uintptr_t (*instruction_that_stopped)(const ucontext_t& context);
  void (*resume_at)(ucontext_t& context, std::uintptr_t instruction);
};

const Processor& this_processor();

}  // namespace offtrace::harness::php::protocol
