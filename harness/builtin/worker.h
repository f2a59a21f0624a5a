// The process in which the built-in engine runs programs.
#pragma once

#include <string_view>

namespace offtrace::harness::builtin {

inline constexpr std::string_view kWorkerArgument = "--offtrace-engine-worker";

// To be called first in main(). In a worker, it answers requests and never returns.
void serve_if_worker(int argc, char** argv);

}  // namespace offtrace::harness::builtin
