// The servers that an application needs, such as its database, and what they said in the one run
// that talked to them.
//
// A recording holds passwords and private data. It exists only in memory, and no format has room
// for it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/outcome.h"

namespace offtrace::harness {

struct Server {
  std::string name;                    // as the user gave it
  std::string host;                    // empty for a local socket
  std::vector<std::string> addresses;  // the bytes of each `sockaddr`, those of IPv4 first

  // From HOST:PORT or a socket's path. Throws support::Error.
  static Server find(const std::string& name);
};

// What a client sent until its server spoke, and what that said until the client spoke again.
struct Exchange {
  std::string sent;
  std::string answer;
};

// One connection.
struct Tape {
  std::size_t server = 0;
  std::size_t request = 0;  // in which it was opened
  std::vector<Exchange> exchanges;
  bool was_hung_up = false;  // by the server
};

// Only the first run changes it, and that has ended before any other starts.
struct Servers {
  std::vector<Server> list;

  std::deque<Tape> tapes;
  // Every run gets the first one's clock and chance. The seed is new for each command, since a
  // table may hold a random key as unique.
  std::int64_t epoch = 0;
  std::uint64_t seed = 0;
  std::map<std::size_t, std::int64_t> clocks;  // at the start of each request

  std::optional<Outcome> first_run;
  std::uint64_t first_subject = 0;  // its hash, with the build's id
};

}  // namespace offtrace::harness
