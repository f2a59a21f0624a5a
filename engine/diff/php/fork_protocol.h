// What offtrace and the fork server inside php say to each other.
//
// The server first sends its process id. Then, for each run, offtrace sends a Request, and gets
// the id of the child that took it and then the child's Ending. Ids and endings are ints.
#pragma once

namespace offtrace::diff::php::protocol {

inline constexpr int kChannel = 3;
// The environment variable that holds the path at whose opening php becomes a server.
inline constexpr const char* kScriptVariable = "OFFTRACE_FORK_AT";

enum class Request : char {
  Run,
  RunWithLongLog,  // buffers standard error, and so loses its end if the run is killed
};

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

}  // namespace offtrace::diff::php::protocol
