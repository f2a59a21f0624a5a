// What a `sockaddr` names.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace offtrace::harness::php {

struct SocketAddress {
  enum class Sort : std::uint8_t {
    None,
    File,
    Abstract,
    Local,  // the loopback interface, or every one
    Elsewhere,
  };

  static constexpr std::uint16_t kNameServer = 53;

  Sort sort = Sort::None;
  std::string text;  // the path, or for people "127.0.0.1:80"
  std::uint16_t port = 0;

  static SocketAddress parse(const std::string& bytes);
};

// Whether a server waits there, in the network that this process is in.
bool is_port_bound(std::uint16_t port, pid_t process);

}  // namespace offtrace::harness::php
