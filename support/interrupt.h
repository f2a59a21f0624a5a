// Ctrl-C as an orderly stop.
//
// After the signal, whatever waits for a child process throws Interrupted. Destructors then end
// the children and remove the scratch folders, and a command can catch it to save its results.
#pragma once

#include <exception>

namespace offtrace::support {

class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

// Catches SIGINT, SIGTERM and SIGHUP, and SIGPIPE from a reader of the output that has left.
// A second Ctrl-C, more than a second later, ends the process at once.
void catch_interrupts();

// Makes a write past the file-size limit fail with an error, where it would end the process.
void survive_file_size_limit();

// The signal that was caught, or 0.
int interrupting_signal();
inline bool interrupted() {
  return interrupting_signal() != 0;
}
void throw_if_interrupted();

}  // namespace offtrace::support
