// Work spread over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace offtrace::support {

// The cores that this process may use.
unsigned core_count();

// Calls `work(job)` once for each job below `jobs`, all at once, with job 0 on the calling thread.
// Waits for all of them, and then rethrows the first exception.
void run_jobs(unsigned jobs, const std::function<void(unsigned job)>& work);

// Calls `work(index, job)` for each index below `count`, starting them in order. No two calls
// with the same job overlap, so the job can select a Target. An exception stops further calls.
void for_each_index(std::size_t count, unsigned jobs,
                    const std::function<void(std::size_t index, unsigned job)>& work);

}  // namespace offtrace::support
