#include "cli/terminal/progress_line.h"

#include <fmt/core.h>

#include <utility>

#include "support/text.h"

namespace offtrace::cli {

void ProgressLine::show(std::string_view text) {
  const std::lock_guard lock(mutex_);
  const support::Seconds now = stopwatch_.elapsed();
  if (now - last_shown_ < support::Seconds(is_live_ ? 0.1 : 10)) return;
  last_shown_ = now;
  is_showing_ = is_live_;
  fmt::print(stderr, "{}[{:.0f} s] {}{}", is_live_ ? "\r\x1b[K" : "", now.count(),
             support::printable(text), is_live_ ? "" : "\n");
}

void ProgressLine::clear() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_showing_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace offtrace::cli
