#include "harness/oracle/workload.h"

#include <algorithm>

#include "support/dropping.h"

namespace offtrace::harness {

bool drop_requests(Subject subject, const TakeIfWrong& take, std::size_t shortest_run) {
  const auto take_without = [&](const std::vector<bool>& is_dropped) {
    Subject shorter = subject;
    shorter.web_requests = support::kept_of(subject.web_requests, is_dropped);
    return !shorter.web_requests.empty() && take(std::move(shorter));
  };
  const std::vector<bool> is_dropped =
      support::drop_what_can_go(subject.web_requests.size(), take_without, shortest_run);
  return std::ranges::count(is_dropped, true) > 0;
}

bool drop_repeats(Subject subject, const TakeIfWrong& take) {
  bool has_dropped = false;
  for (const auto count : {&Subject::workers, &Subject::requests}) {
    for (unsigned fewer = 1; fewer < subject.*count; fewer += (fewer + 1) / 2) {
      Subject simpler = subject;
      simpler.*count = fewer;
      if (!take(std::move(simpler))) continue;
      subject.*count = fewer;
      has_dropped = true;
    }
  }
  return has_dropped;
}

}  // namespace offtrace::harness
