// What offtrace and the fork server inside php say to each other.
//
// The server first sends its process id. Then, for each run, offtrace sends a Request, and gets
// the id of the child that took it and then the child's Ending. Ids and endings are ints.
#pragma once

#include <cstdint>

namespace offtrace::harness::php::protocol {

inline constexpr int kChannel = 3;
// The environment variable that holds the path at whose opening php becomes a server.
inline constexpr const char* kScriptVariable = "OFFTRACE_FORK_AT";

struct Request {
  // Unless 0, the child ends by SIGVTALRM after this much processor time.
  std::uint16_t milliseconds = 0;
  bool long_log = false;  // buffer standard error, and so lose its end if the run is killed
  bool patched = false;   // apply kPatchFile first
};

// An array of Patch in order of address, in the child's working folder.
inline constexpr const char* kPatchFile = ".patches";

// An address in php's code, as its ELF file has it. This bit says that the file is opcache.so.
using Address = std::uint32_t;
inline constexpr Address kInExtension = 1U << 30;

// One byte of php's code to replace, in the child alone. A breakpoint is taken out again when it
// is first reached, and the child notes that in the file.
struct Patch {
  Address address;
  std::uint8_t byte;
  std::uint8_t replaced = 0;
  bool reached = false;
  std::uint8_t padding = 0;
};
inline constexpr std::uint8_t kBreakpoint = 0xCC;

// A wait status travels inverted, and so negative, which tells it from a process id.
constexpr int ending_from(int wait_status) {
  return ~wait_status;
}
constexpr int wait_status_of(int ending) {
  return ~ending;
}
constexpr bool is_ending(int message) {
  return message < 0;
}

}  // namespace offtrace::harness::php::protocol
