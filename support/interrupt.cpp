#include "support/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "support/deadline.h"

namespace offtrace::support {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<int> caught_signal = 0;
std::atomic<std::time_t> caught_at = 0;

void on_signal(int number) {
  // timeout(1) signals a process and then its group, which is one request and not two.
  if (caught_signal == 0) {
    caught_at = std::time(nullptr);
    caught_signal = number;
  } else if (number == SIGINT && std::time(nullptr) > caught_at + 1) {
    _exit(128 + number);
  }
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action = {};
    action.sa_handler = on_signal;
    sigaction(number, &action, nullptr);
  }
}

void survive_file_size_limit() {
  // Children would inherit SIG_IGN, and so behave otherwise than they do without offtrace.
  struct sigaction action {};
  action.sa_handler = [](int) {};
  sigaction(SIGXFSZ, &action, nullptr);
}

int interrupting_signal() {
  return caught_signal;
}

void throw_if_interrupted() {
  if (interrupted()) throw Interrupted();
  if (Deadline::has_passed()) throw OutOfTime();
}

}  // namespace offtrace::support
