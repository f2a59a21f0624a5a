// The errors that end a command with one line for the user.
#pragma once

#include <stdexcept>
#include <string>

namespace offtrace::support {

// Bad usage, an unreadable input, or a request that the system refused. The message names the
// cause and the file, in lower case and without a full stop. The command line exits with 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws an Error that reads "<what>: <the text of errno>".
[[noreturn]] void throw_errno(const std::string& what);

}  // namespace offtrace::support
