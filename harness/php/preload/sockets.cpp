// Keeps a copy of what the run sends over the sockets that it has connected, in kSentFile, and
// finds the hosts of its servers for it.
#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "harness/php/preload/library.h"

namespace offtrace::harness::php::protocol {
namespace {

// Spares each other write() a system call. A descriptor stays marked when it is closed, and then
// turns out to have no peer, or to be one that a server of the program's has accepted.
bool* connected_mark(int descriptor) {
  static std::array<bool, 1 << 16> marks;
  const bool is_watched = this_process().is_running && descriptor >= 0;
  return is_watched ? &marks[descriptor % marks.size()] : nullptr;
}

void record(const void* address, socklen_t address_size, const void* bytes, std::size_t size) {
  this_process().brief->report.has_sent = true;
  SentRecord header = {address_size, static_cast<std::uint32_t>(size)};
  const std::array<iovec, 3> parts = {{{&header, sizeof header},
                                       {const_cast<void*>(address), address_size},
                                       {const_cast<void*>(bytes), size}}};
  const int file = openat(AT_FDCWD, in_control_folder(kSentFile).data(),
                          O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  CALL_HIDDEN(writev, file, parts.data(), parts.size());
  close(file);
}

// `sent` is what the call returned, which this passes on. Without an address it asks for the peer.
ssize_t note_sent(ssize_t sent, int descriptor, std::span<const iovec> parts,
                  const void* address = nullptr, socklen_t address_size = 0) {
  const bool* mark = connected_mark(descriptor);
  if (sent <= 0 || mark == nullptr || (!*mark && address == nullptr)) return sent;
  sockaddr_storage peer{};
  if (address == nullptr) {
    address = &peer;
    address_size = sizeof peer;
    if (getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &address_size) != 0 ||
        address_size <= sizeof peer.ss_family)
      return sent;
  }
  std::size_t left = sent;
  for (const iovec& part : parts) {
    const std::size_t size = std::min(left, part.iov_len);
    if (size > 0) record(address, address_size, part.iov_base, size);
    left -= size;
  }
  return sent;
}

// Null unless it is one of Brief::hosts.
const char* address_of(const char* host) {
  const char* address = nullptr;
  if (host == nullptr || !this_process().is_running) return nullptr;
  for_each_entry(this_process().brief->hosts, [&](const char* entry) {
    const std::size_t length = std::strlen(host);
    if (std::strncmp(entry, host, length) == 0 && entry[length] == '=')
      address = entry + length + 1;
  });
  return address;
}

}  // namespace
}  // namespace offtrace::harness::php::protocol

using namespace offtrace::harness::php::protocol;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int getaddrinfo(const char* host, const char* service, const addrinfo* wishes, addrinfo** found) {
  const char* address = address_of(host);
  if (address == nullptr) return CALL_HIDDEN(getaddrinfo, host, service, wishes, found);
  addrinfo plain = wishes != nullptr ? *wishes : addrinfo();
  plain.ai_flags &= ~AI_ADDRCONFIG;  // a run's own network has no interface but the loopback
  return CALL_HIDDEN(getaddrinfo, address, service, &plain, found);
}

int gethostbyname_r(const char* host, hostent* entry, char* room, std::size_t size, hostent** found,
                    int* error) {
  const char* address = address_of(host);
  return CALL_HIDDEN(gethostbyname_r, address != nullptr ? address : host, entry, room, size, found,
                     error);
}

int connect(int descriptor, const sockaddr* address, socklen_t size) {
  if (bool* mark = connected_mark(descriptor)) {
    *mark = true;
    record(address, size, nullptr, 0);
  }
  return CALL_HIDDEN(connect, descriptor, address, size);
}

ssize_t sendto(int descriptor, const void* bytes, std::size_t size, int flags,
               const sockaddr* address, socklen_t address_size) {
  const iovec part = {const_cast<void*>(bytes), size};
  return note_sent(CALL_HIDDEN(sendto, descriptor, bytes, size, flags, address, address_size),
                   descriptor, {&part, 1}, address, address_size);
}

ssize_t send(int descriptor, const void* bytes, std::size_t size, int flags) {
  return sendto(descriptor, bytes, size, flags, nullptr, 0);
}

ssize_t sendmsg(int descriptor, const msghdr* message, int flags) {
  return note_sent(CALL_HIDDEN(sendmsg, descriptor, message, flags), descriptor,
                   {message->msg_iov, message->msg_iovlen}, message->msg_name,
                   message->msg_namelen);
}

ssize_t write(int descriptor, const void* bytes, std::size_t size) {
  if (gather(descriptor, bytes, size)) return static_cast<ssize_t>(size);
  const iovec part = {const_cast<void*>(bytes), size};
  return note_sent(CALL_HIDDEN(write, descriptor, bytes, size), descriptor, {&part, 1});
}

ssize_t writev(int descriptor, const iovec* parts, int count) {
  return note_sent(CALL_HIDDEN(writev, descriptor, parts, count), descriptor,
                   {parts, static_cast<std::size_t>(count)});
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
