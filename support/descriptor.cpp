#include "support/descriptor.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace offtrace::support {

void Descriptor::close() {
  if (is_open()) ::close(std::exchange(number_, -1));
}

bool Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    // A dead child at the other end of a socket must not raise SIGPIPE here.
    ssize_t written = send(number_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (written < 0 && errno == ENOTSOCK) written = write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

bool Descriptor::read_exactly(void* buffer, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = read(number_, static_cast<char*>(buffer) + done, size - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

}  // namespace offtrace::support
