// What the kernel's /proc tells of processes that we wait for.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "support/clock.h"

namespace offtrace::support {

// The time that a process has had, less its waits for a core. Quick runs never pay for asking.
class Allowance {
 public:
  explicit Allowance(pid_t process) : process_(process) {}

  Seconds used();

 private:
  pid_t process_;
  Stopwatch stopwatch_;
  Seconds used_{};
  double running_ = 0;
  Seconds queued_before_ = Seconds::max();
  Seconds queued_since_{};
};

// The processes of one group.
class GroupWatch {
 public:
  explicit GroupWatch(pid_t group) : group_(group) {}

  // Whether they have done next to nothing for many seconds. Ask it again and again.
  bool are_idle();
  // The program that one of them runs, or nothing if they are all gone.
  std::string name_of_one() const;

 private:
  pid_t group_;
  Stopwatch stopwatch_;
  Seconds last_look_{};
  Seconds last_work_ = Seconds::max();
  std::uint64_t ticks_ = 0;
};

}  // namespace offtrace::support
