#include "support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "support/interrupt.h"

namespace offtrace::support {

unsigned core_count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

void run_jobs(unsigned jobs, const std::function<void(unsigned)>& work) {
  std::mutex mutex;
  std::exception_ptr first_failure;
  const auto guarded = [&](unsigned job) {
    try {
      work(job);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!first_failure) first_failure = std::current_exception();
    }
  };
  std::vector<std::thread> threads;
  for (unsigned job = 1; job < jobs; ++job) threads.emplace_back(guarded, job);
  if (jobs > 0) guarded(0);
  for (std::thread& thread : threads) thread.join();
  if (first_failure) std::rethrow_exception(first_failure);
}

void for_each_index(std::size_t count, unsigned jobs,
                    const std::function<void(std::size_t, unsigned)>& work) {
  std::atomic<std::size_t> next = 0;
  run_jobs(std::min<std::size_t>(jobs, count), [&](unsigned job) {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        throw_if_interrupted();
        work(index, job);
      }
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace offtrace::support
