// A campaign's progress on standard error: a panel that is redrawn on a terminal, and a plain line
// now and then anywhere else.
#pragma once

#include <string>

#include "cli/terminal/console.h"
#include "fuzz/campaign/campaign.h"

namespace offtrace::cli {

class StatusScreen {
 public:
  void update(const fuzz::Status& status);
  // Makes way for other output. The next update draws the panel again.
  void clear();
  // Leaves the last state on the screen.
  void finish(const fuzz::Status& status);

 private:
  bool live_ = is_terminal(stderr);
  std::size_t lines_drawn_ = 0;
  double next_line_at_ = 0;
};

}  // namespace offtrace::cli
