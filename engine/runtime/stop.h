// The ways a run ends early that no PHP code can catch.
#pragma once

#include <cstdint>
#include <string>

namespace offtrace::runtime {

// Thrown as a C++ exception, and caught only where the run began.
struct Stop {
  enum class Reason : std::uint8_t {
    Exit,         // exit()
    Fatal,        // one of PHP's own fatal errors
    Unsupported,  // the message names what the engine lacks
    StepLimit,
    MemoryLimit,
    OutputLimit,
    DepthLimit,
    CheckFailed,  // a checker caught the engine in a mistake
  };

  Reason reason;
  std::string message;
  std::uint32_t line = 0;  // 0 stands for the line that is running
  int exit_code = 255;
};

[[noreturn]] inline void refuse(std::string construct, std::uint32_t line = 0) {
  throw Stop{Stop::Reason::Unsupported, std::move(construct), line};
}

[[noreturn]] inline void fatal(std::string message, std::uint32_t line = 0) {
  throw Stop{Stop::Reason::Fatal, std::move(message), line};
}

[[noreturn]] inline void fail_check(std::string message, std::uint32_t line = 0) {
  throw Stop{Stop::Reason::CheckFailed, std::move(message), line};
}

}  // namespace offtrace::runtime
