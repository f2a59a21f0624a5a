// Changes a child's own copy of php's code, as offtrace asks. See fork_protocol.h.
#pragma once

namespace offtrace::harness::php::protocol {

// Returns false if the file cannot be read, or the code cannot be written.
bool apply_patches();

}  // namespace offtrace::harness::php::protocol
