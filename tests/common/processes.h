// Watches processes that should end.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <fstream>
#include <string>
#include <thread>

namespace offtrace::tests {

// Waits a while for the process to be gone, or dead and waiting for init to reap it.
inline bool comes_to_an_end(pid_t process) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
    if (status.empty() || status.find(") Z ") != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace offtrace::tests
