// Something that a command relies on has changed under it, such as the binary that it tests.
#pragma once

#include <stdexcept>

namespace offtrace::support {

// It ends the command, with a message that says how to go on. It is no support::Error, because
// commands put those down to the input at hand and carry on with the next.
class Disruption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace offtrace::support
