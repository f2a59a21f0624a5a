// A real MariaDB, PostgreSQL, Redis or web server, for as long as a test needs it.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>
#include <string>
#include <thread>

#include "support/files.h"
#include "support/process.h"

namespace offtrace::tests {

inline constexpr const char* kPassword = "hunter2-swordfish";

inline std::string free_port() {
  const support::Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (bind(probe.number(), reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      getsockname(probe.number(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
    support::throw_errno("cannot find a free port");
  return std::to_string(ntohs(address.sin_port));
}

class RealServer {
 public:
  // See tests/common/serve.
  explicit RealServer(const std::string& kind)
      : process_({.arguments = {OFFTRACE_SOURCE_DIR "/tests/common/serve", kind, folder(), port_}},
                 /*with_channel=*/false) {
    for (const support::Stopwatch stopwatch; !exists(folder() / "ready");) {
      if (stopwatch.elapsed() > support::Seconds(120))
        throw support::Error(kind + " does not start: " + support::read_file(folder() / "log"));
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
  RealServer(const RealServer&) = delete;
  RealServer& operator=(const RealServer&) = delete;
  // PostgreSQL's children leave its process group, and its shared memory would outlive a kill.
  ~RealServer() {
    kill(process_.id(), SIGTERM);
    support::ProcessResult ending;
    process_.await(ending, {.timeout = support::Seconds(10)}, process_.id());
  }

  std::filesystem::path folder() const { return scratch_ / "server"; }
  std::string socket_file() const { return folder() / "socket"; }
  const std::string& port() const { return port_; }
  std::string address() const { return "127.0.0.1:" + port_; }

 private:
  support::ScratchFolder scratch_;
  std::string port_ = free_port();
  support::Child process_;
};

}  // namespace offtrace::tests
