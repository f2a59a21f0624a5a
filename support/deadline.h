// A time limit that can end any work, also in the middle of a long run.
#pragma once

#include "support/clock.h"
#include "support/interrupt.h"

namespace offtrace::support {

class OutOfTime : public Interrupted {};

// Once it has passed, and for as long as it lives, whatever heeds Ctrl-C throws OutOfTime. A
// process has one at a time.
class Deadline {
 public:
  explicit Deadline(Seconds from_now);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  static bool has_passed();
};

}  // namespace offtrace::support
