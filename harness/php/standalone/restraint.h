// Keeps the fork server's children from reaching outside themselves.
#pragma once

namespace offtrace::harness::php::protocol {

// A blocked edge can lead php into code that no program reaches, such as opcache's way of killing
// other processes. From now on, the system calls that would do such harm fail. It does nothing if
// the kernel has no seccomp.
void forbid_harmful_calls();

}  // namespace offtrace::harness::php::protocol
