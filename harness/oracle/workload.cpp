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
  const auto lower = [&](unsigned& count) {
    const unsigned before = count;
    for (count = 1; count < before; count += (count + 1) / 2) {
      if (take(subject)) return true;
    }
    count = before;
    return false;
  };
  const bool has_fewer_workers = lower(subject.workers);
  return lower(subject.requests) || has_fewer_workers;
}

}  // namespace offtrace::harness
