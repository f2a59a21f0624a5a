#include "harness/php/containment/plug.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace offtrace::harness::php {

Plug::Plug(support::Descriptor socket) : socket_(std::move(socket)) {
  const int on = 1;
  setsockopt(socket_.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

std::string Plug::receive() {
  std::array<char, 1 << 16> block;
  const ssize_t count = recv(socket_.number(), block.data(), block.size(), MSG_DONTWAIT);
  has_ended_ |= count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
  return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void Plug::send(std::string_view bytes) {
  unsent_ += bytes;
  if (!has_sent_all()) {
    const ssize_t count = ::send(socket_.number(), unsent_.data() + sent_, unsent_.size() - sent_,
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
    sent_ = count < 0 ? unsent_.size() : sent_ + count;
  }
  if (!has_sent_all()) return;
  unsent_.clear();
  sent_ = 0;
  if (hangs_up_) shutdown(socket_.number(), SHUT_WR);
}

void Plug::hang_up() {
  hangs_up_ = true;
  send({});
}

pollfd Plug::interest() const {
  const auto events =
      static_cast<short>((has_ended_ ? 0 : POLLIN) | (has_sent_all() ? 0 : POLLOUT));
  return {events == 0 ? -1 : socket_.number(), events, 0};
}

}  // namespace offtrace::harness::php
