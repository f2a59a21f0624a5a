// Work that is done in parallel, and reported as if it had been done in order.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "support/parallel.h"

namespace offtrace::support {

// Lets each piece of the work of for_each_index() do its last part only after all earlier ones.
class Turns {
 public:
  // It is over when it is destroyed, whether or not it was waited for.
  class Turn {
   public:
    Turn(Turns& turns, std::size_t index) : turns_(turns), index_(index) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      const std::lock_guard lock(turns_.mutex_);
      turns_.over_.insert(index_);
      while (turns_.over_.erase(turns_.next_) != 0) ++turns_.next_;
      turns_.changed_.notify_all();
    }

    void wait() {
      std::unique_lock lock(turns_.mutex_);
      turns_.changed_.wait(lock, [this] { return turns_.next_ == index_; });
    }

   private:
    Turns& turns_;
    std::size_t index_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t next_ = 0;
  std::set<std::size_t> over_;
};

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
