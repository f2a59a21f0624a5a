// Tells on standard error how a long job is going.
#pragma once

#include <mutex>
#include <string_view>

#include "cli/terminal/console.h"
#include "harness/oracle/oracle.h"
#include "support/clock.h"

namespace offtrace::cli {

// On a terminal, one line that is rewritten. Elsewhere, a line now and then. Threads may share it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view text);
  void clear();

  harness::OnStatus on_status() {
    return [this](std::string_view text) { show(text); };
  }

 private:
  std::mutex mutex_;
  bool is_live_ = is_terminal(stderr);
  bool is_showing_ = false;
  support::Stopwatch stopwatch_;
  support::Seconds last_shown_{};
};

}  // namespace offtrace::cli
