#include "harness/site/servers.h"

#include <fmt/core.h>
#include <netdb.h>
#include <nss.h>
#include <sys/auxv.h>
#include <sys/un.h>

#include <filesystem>
#include <memory>

#include "harness/model/pattern.h"
#include "support/error.h"

namespace offtrace::harness {
namespace {

Server local_socket(const std::string& name) {
  std::error_code missing;
  const std::string path = std::filesystem::canonical(name, missing);
  if (missing)
    throw support::Error(fmt::format(
        "there is no socket at {}; is the server running? For one on a port, give HOST:PORT",
        name));
  if (!std::filesystem::is_socket(path)) throw support::Error(name + " is no socket");
  sockaddr_un address = {.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path)
    throw support::Error(path + " is too long for the path of a socket");
  path.copy(address.sun_path, path.size());
  return {name, "", {{reinterpret_cast<const char*>(&address), sizeof address}}};
}

}  // namespace

Server Server::find(const std::string& name) {
  static const Pattern kHostAndPort(R"(^(?|\[([^/]+)\]|([^/]+)):(\d{1,9})$)");
  const std::vector<Pattern::Match> parts = kHostAndPort.find_all(name);
  if (parts.empty()) return local_socket(name);
  Server server = {name, std::string(parts[0][1])};
  const std::string port(parts[0][2]);
  if (std::stoi(port) == 0 || std::stoi(port) > UINT16_MAX)
    throw support::Error(port + " is no port");
  // The tarball's static binary cannot load the name services of another C library.
  if (getauxval(AT_BASE) == 0) __nss_configure_lookup("hosts", "files dns");
  const addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(server.host.c_str(), port.c_str(), &wanted, &found); error != 0)
    throw support::Error(
        fmt::format("cannot find the host {}: {}", server.host, gai_strerror(error)));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    std::vector<std::string>& all = server.addresses;
    all.emplace(each->ai_family == AF_INET ? all.begin() : all.end(),
                reinterpret_cast<const char*>(each->ai_addr), each->ai_addrlen);
  }
  return server;
}

}  // namespace offtrace::harness
