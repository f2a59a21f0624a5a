#include "support/dropping.h"

namespace offtrace::support {
namespace {

struct Dropping {
  const std::function<bool(const std::vector<bool>&)>& holds;
  std::vector<bool> is_dropped;
  std::size_t shortest_run;

  // Returns whether all of them went. They are not tried together if that is known to fail.
  bool drop(std::size_t first, std::size_t last, bool is_known_to_fail = false) {
    if (!is_known_to_fail) {
      std::vector<bool> wider = is_dropped;
      for (std::size_t index = first; index < last; ++index) wider[index] = true;
      if (holds(wider)) {
        is_dropped = std::move(wider);
        return true;
      }
    }
    const std::size_t middle = (first + last) / 2;
    if (middle != first && last - first > shortest_run) drop(middle, last, drop(first, middle));
    return false;
  }
};

}  // namespace

std::vector<bool> drop_what_can_go(std::size_t count,
                                   const std::function<bool(const std::vector<bool>&)>& holds,
                                   std::size_t shortest_run) {
  Dropping dropping = {holds, std::vector<bool>(count), shortest_run};
  if (count > 0) dropping.drop(0, count);
  return dropping.is_dropped;
}

}  // namespace offtrace::support
