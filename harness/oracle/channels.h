// Every way in which a value can leave a run, each as one text.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/outcome.h"

namespace offtrace::harness {

inline constexpr std::string_view kOutputChannel = "the output";
inline constexpr std::string_view kStatusChannel = "the exit status";

struct Channel {
  std::string name;  // "standard error" or "the file /srv/log", for example
  std::string text;
  // Whether a value in it may be left out for varying. That would leave nothing of an exit status.
  bool can_be_masked = true;
};

// The paths that a run wrote, and the addresses that it sent to.
std::set<std::string> destinations_of(const Outcome& outcome);

// In the order in which a difference tells most. A destination has a channel of its own if it is
// among `steady`. The others, whose names may hold a process id or a port, share one.
std::vector<Channel> channels_of(const Outcome& outcome, const std::set<std::string>& steady);

}  // namespace offtrace::harness
