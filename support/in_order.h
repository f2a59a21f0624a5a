// Work that is done in parallel, and reported as if it had been done in order.
#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "support/parallel.h"

namespace offtrace::support {

// Calls `work(index, job)` as for_each_index() does. Passes each result to `publish`, one at a
// time, as soon as all earlier ones have been passed.
template <typename Work, typename Publish>
void publish_in_order(std::size_t count, unsigned jobs, const Work& work, const Publish& publish) {
  std::mutex mutex;
  std::map<std::size_t, decltype(work(count, jobs))> waiting;
  std::size_t published = 0;
  for_each_index(count, jobs, [&](std::size_t index, unsigned job) {
    auto result = work(index, job);
    const std::lock_guard lock(mutex);
    waiting.emplace(index, std::move(result));
    while (auto next = waiting.extract(published)) {
      publish(std::move(next.mapped()));
      ++published;
    }
  });
}

}  // namespace offtrace::support
