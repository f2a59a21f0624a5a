#include "support/deadline.h"

#include <atomic>
#include <chrono>

namespace offtrace::support {
namespace {

// Like a signal, it is for the whole process. In seconds of the steady clock, or 0 for none.
std::atomic<double> deadline_at = 0;

double steady_seconds() {
  return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Deadline::Deadline(Seconds from_now) {
  deadline_at = steady_seconds() + from_now.count();
}

Deadline::~Deadline() {
  deadline_at = 0;
}

bool Deadline::has_passed() {
  const double at = deadline_at;
  return at != 0 && steady_seconds() > at;
}

}  // namespace offtrace::support
