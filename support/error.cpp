#include "support/error.h"

#include <cerrno>
#include <system_error>

namespace offtrace::support {

void throw_errno(const std::string& what) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(what + ": " + cause);
}

}  // namespace offtrace::support
