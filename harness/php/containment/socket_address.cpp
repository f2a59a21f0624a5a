#include "harness/php/containment/socket_address.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>

#include <array>
#include <cstring>
#include <fstream>
#include <sstream>

namespace offtrace::harness::php {

SocketAddress SocketAddress::parse(const std::string& bytes) {
  sockaddr_storage address{};
  std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
  if (address.ss_family == AF_UNSPEC) return {};
  if (address.ss_family == AF_UNIX) {
    const std::string name = bytes.substr(std::min(bytes.size(), sizeof address.ss_family));
    if (name.empty() || name[0] == '\0')
      return {Sort::Abstract, "@" + name.substr(name.empty() ? 0 : 1)};
    return {Sort::File, name.substr(0, name.find('\0'))};
  }

  std::array<char, NI_MAXHOST> digits{};
  std::array<char, NI_MAXSERV> port{};
  if (getnameinfo(reinterpret_cast<sockaddr*>(&address), sizeof address, digits.data(),
                  digits.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    return {Sort::Elsewhere, "the kernel's own interfaces"};
  const std::string host = digits.data();
  const bool is_local =
      host.starts_with("127.") || host == "0.0.0.0" || host == "::1" || host == "::";
  return {is_local ? Sort::Local : Sort::Elsewhere, fmt::format("{}:{}", host, port.data()),
          static_cast<std::uint16_t>(std::stoi(port.data()))};
}

bool is_port_bound(std::uint16_t port, pid_t process) {
  for (const char* table : {"tcp", "tcp6", "udp", "udp6"}) {
    std::ifstream sockets(fmt::format("/proc/{}/net/{}", process, table));
    for (std::string line; std::getline(sockets, line);) {
      std::string slot;
      std::string local;
      std::string remote;
      std::istringstream(line) >> slot >> local >> remote;
      if (local.ends_with(fmt::format(":{:04X}", port)) && remote.ends_with(":0000")) return true;
    }
  }
  return false;
}

}  // namespace offtrace::harness::php
